// What is known of the selected line, beside the source.

const STATUSES = {
  proved: ["proved", "proved"],
  failed: ["violated", "does not follow"],
  open: ["unknown", "open"],
  elsewhere: ["conditional", "proved by another method"],
};

function functionAt(file, line) {
  const drawn = [...file.pictures.values()].find(picture => picture.line <= line && line <= picture.end);
  return drawn?.name ?? file.coverage.find(item => item.line === line)?.name ?? file.checksByLine.get(line)?.[0].function;
}

/** The place that shows one step of a counterexample. `trace` names the check that it leads to. */
function stepPlace(trace, step) {
  const event = trace.check.events[step];
  return {file: event.file, line: event.line, from: trace.file.name, check: trace.number, step};
}

function traceOf(file, check) {
  return {file, check, number: file.checks.indexOf(check)};
}

function stepper(trace, step) {
  const events = trace.check.events;
  const button = (text, target, key) => element("button", {
    id: `step-${key}`, "aria-keyshortcuts": key, "aria-disabled": String(!events[target]),
    onclick: () => events[target] && go(stepPlace(trace, target)),
  }, text);
  const item = (event, number) => element("li", {"aria-current": number === step && "step"},
    element("a", {href: address(stepPlace(trace, number)), style: `padding-left: ${Math.min(event.depth, 6)}em`},
      event.text, " ", element("span", {class: "tag"},
        event.file === trace.file.name ? `line ${event.line}` : `${event.file}:${event.line}`)));
  return element("div", {class: "stepper"},
    element("div", {class: "controls"},
      button("← Back", step < 0 ? events.length - 2 : step - 1, "ArrowLeft"),
      button(step < 0 ? "Step through →" : "Next →", step + 1, "ArrowRight"),
      element("span", {class: "hint"}, step < 0 ? plural(events.length, "step") : `step ${step + 1} of ${events.length}`)),
    element("ol", {}, events.map(item)));
}

function conditionView(condition) {
  const given = item => element("li", item.needed === false ? {class: "unused", title: "The proof does not need it"} : {},
    code(item.text), " ", element("span", {class: "tag"}, item.origin));
  return element("div", {class: "condition"},
    element("p", {}, badge(...STATUSES[condition.status] ?? STATUSES.open), " ", condition.why),
    element("ul", {"aria-label": "Given"}, (condition.givens ?? []).map(given)),
    element("p", {class: "goal"}, "⊢ ", code(condition.goal)),
    condition.status === "failed" && condition.values?.length > 0 &&
      element("p", {}, "Fails for ", code(condition.values.map(item => `${item.name} = ${item.value}`).join(", "))),
    condition.status === "failed" && condition.occurrence && hint(condition.occurrence),
    condition.contradictory && hint("The givens exclude each other: no run takes this path."),
    (condition.notes ?? []).map(note => hint(note)),
    condition.omitted > 0 && hint(`${plural(condition.omitted, "unrelated given")} left out`));
}

/** A macro may put several checks of a kind at one place; they are explained in the same order. */
function explanationOf(file, check) {
  const isAlike = other => ["line", "column", "tag", "verdict"].every(key => other[key] === check[key]);
  return file.explained.filter(isAlike)[file.checksByLine.get(check.line).filter(isAlike).indexOf(check)];
}

function explanationView(explanation, isOpen) {
  const conditions = explanation.conditions ?? [];
  return [
    conditions.length > 0 && element("details", {open: isOpen && ""},
      element("summary", {}, plural(conditions.length, "verification condition")), conditions.map(conditionView)),
    explanation.limit && hint(`Verification conditions: ${explanation.limit}`),
    explanation.suggestion &&
      element("p", {}, "To close the proof, add ", code(explanation.suggestion.clause),
        ` before line ${explanation.suggestion.line}.`),
  ];
}

function checkView(file, check, step, isOpen) {
  const explanation = explanationOf(file, check);
  return element("article", {class: classOf(check.verdict)},
    element("p", {}, badge(check.verdict), " ", element("span", {class: "tag"}, check.tag)),
    element("p", {}, check.message),
    check.state && hint(check.reason ? `Suppressed: ${check.reason}` : "The baseline lists this warning."),
    check.verdict === "proved" && check.engine && hint(`By ${check.engine}`,
      check.invariant && [", with the invariant ", code(check.invariant)]),
    check.events?.length > 0 && stepper(traceOf(file, check), step),
    explanation && explanationView(explanation, isOpen));
}

function missingConditions(file, line, checks) {
  return checks.some(check => !explanationOf(file, check)) &&
    hint(`Not all verification conditions are in this page: ${file.missing.explain ?? "the time for details ran out"}. `,
      code(`vouch explain ${file.name}:${line}`), " shows them.");
}

function functionView(file, name) {
  const summary = file.functions.find(item => item.name === name);
  const invariants = file.invariants.filter(invariant => invariant.function === name);
  const clauses = file.contracts.filter(clause => clause.function === name);
  return section(["Function ", code(name)],
    summary && bar(summary.counts),
    element("p", {}, link({file: file.name, picture: name}, "Show its control-flow automaton")),
    invariants.map(invariant => element("p", {},
      link({file: file.name, line: invariant.line}, `Loop at line ${invariant.line}`), ": ", code(invariant.expression))),
    clauses.length > 0 && element("article", {class: "conditional"}, element("p", {}, "What it needs of its callers:"),
      clauses.map(clause => element("p", {}, code(clause.text)))),
    coverageView(file, name));
}

function linePanel(file, line) {
  const checks = file.checksByLine.get(line) ?? [];
  const sorted = WORST_FIRST.flatMap(verdict => checks.filter(check => check.verdict === verdict));
  const remarks = project.warnings.filter(item => !item.verdict && item.file === file.name && item.line === line);
  const name = functionAt(file, line);
  return [
    section(`Line ${line}`,
      remarks.map(remark => element("article", {class: "unknown"}, element("p", {}, remark.message),
        remark.reason && hint(`Suppressed: ${remark.reason}`))),
      sorted.map((check, number) => checkView(file, check, -1, number === 0)),
      checks.length + remarks.length === 0 && hint("No check stands on this line."),
      missingConditions(file, line, checks)),
    name && functionView(file, name),
  ];
}

function tracePanel(trace, step) {
  return section("Counterexample", checkView(trace.file, trace.check, step, false),
    element("p", {}, link({file: trace.file.name, line: trace.check.line}, "Back to the failing line")));
}

function filePanel(file) {
  return section("Functions",
    hint("Choose a marked line, or press ", element("kbd", {}, "n"), " for the next unproved one."),
    element("table", {}, file.functions.map(item => element("tr", {},
      element("th", {scope: "row"}, link({file: file.name, line: item.line}, item.name)),
      element("td", {class: "share"}, bar(item.counts)),
      element("td", {class: "count narrow"}, `${item.counts.proved} of ${total(item.counts)} proved`)))));
}
