/** Turns the explanation of a line's checks into the rows of a tree. */
import { Condition, ExplainedCheck, Given, Step, Verdict } from "./protocol";

export interface Row {
  label: string;
  description?: string;
  /** The name of a product icon, and of its colour. */
  icon?: [string, string?];
  line?: number;
  children?: Row[];
  isFolded?: boolean;
}

const icons: Record<Verdict | Condition["status"], Row["icon"]> = {
  proved: ["pass", "testing.iconPassed"],
  elsewhere: ["pass", "testing.iconSkipped"],
  violated: ["error", "testing.iconFailed"],
  failed: ["error", "testing.iconFailed"],
  unknown: ["question", "testing.iconQueued"],
  open: ["question", "testing.iconQueued"],
  conditional: ["info", "editorInfo.foreground"],
  "not analysed": ["circle-slash"],
};

const statusWords: Record<Condition["status"], string> = {
  proved: "proved",
  failed: "does not follow",
  open: "not decided",
  elsewhere: "proved by another engine",
};

const note = (label: string): Row => ({ label, icon: ["note"] });

function givenRow(given: Given): Row {
  const description = given.needed === false ? `${given.origin}; not needed` : given.origin;
  return { label: `given ${given.text}`, description, icon: ["circle-small-filled"], line: given.line };
}

function conditionRow(condition: Condition): Row {
  const children = (condition.givens ?? []).map(givenRow);
  if (condition.omitted) children.push({ label: "", description: `unrelated givens left out: ${condition.omitted}`, icon: ["ellipsis"] });
  if (condition.contradictory) children.push(note("The givens exclude each other"));
  if (condition.status === "failed" && condition.values?.length) {
    const values = condition.values.map(({ name, value }) => `${name} = ${value}`).join(", ");
    children.push({ label: `fails for ${values}`, description: condition.occurrence, icon: ["bug"] });
  }
  children.push(...(condition.notes ?? []).map(note));
  return {
    label: `prove ${condition.goal}`,
    description: `${condition.why}: ${statusWords[condition.status]}`,
    icon: icons[condition.status],
    line: condition.line,
    children,
  };
}

/** Steps that follow one another are siblings, so that only a fork in the proof adds depth. */
function derivationRows(first: Step, conditions: Condition[]): Row[] {
  const rows: Row[] = [];
  for (let step: Step | undefined = first; step; ) {
    const next: Step[] = step.children ?? [];
    const closed = step.condition === undefined ? undefined : conditions[step.condition];
    const branches = next.length > 1 ? branchRows(next, "Branch", conditions) : [];
    rows.push({
      label: step.text ? `${step.rule}: ${step.text}` : step.rule,
      description: step.sequent,
      icon: closed ? icons[closed.status] : ["arrow-small-down"],
      line: step.line,
      children: branches,
    });
    step = next.length === 1 ? next[0] : undefined;
  }
  return rows;
}

function branchRows(steps: Step[], noun: string, conditions: Condition[]): Row[] {
  return steps.map((step, index) => ({
    label: `${noun} ${index + 1}`,
    icon: ["git-branch"],
    children: derivationRows(step, conditions),
  }));
}

function checkRow(check: ExplainedCheck): Row {
  const { conditions = [], derivation = [], suggestion } = check;
  const children = conditions.map(conditionRow);
  if (check.limit) children.push(note(check.limit));
  if (suggestion)
    children.push({ label: suggestion.clause, description: "would close the proof", icon: ["lightbulb"], line: suggestion.line });
  const [onlyPath, ...others] = derivation;
  if (onlyPath) {
    const steps = others.length ? branchRows(derivation, "Path", conditions) : derivationRows(onlyPath, conditions);
    children.push({ label: "Derivation", icon: ["list-tree"], children: steps, isFolded: true });
  }
  const description = `${check.verdict}: ${check.message}`;
  return { label: check.subject, description, icon: icons[check.verdict], line: check.line, children };
}

/** Proofs come last, and are folded if anything else needs attention. */
export function checkRows(checks: ExplainedCheck[]): Row[] {
  const unproved = checks.filter((check) => check.verdict !== "proved").map(checkRow);
  const proved = checks.filter((check) => check.verdict === "proved").map(checkRow);
  return [...unproved, ...proved.map((row) => ({ ...row, isFolded: unproved.length > 0 }))];
}
