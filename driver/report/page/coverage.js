// How much of what each function does follows from its contract.

const FACT_VERDICTS = {
  covered: "proved", trivial: "not analysed", "over-approximated": "conditional", uncovered: "unknown", timeout: "not analysed",
};

function strengthBar(strength) {
  return element("span", {class: "bar", role: "img", "aria-label": `strength ${strength}%`},
    strength > 0 && element("span", {class: "proved", style: `flex-grow: ${strength}`}),
    strength < 100 && element("span", {class: "unknown", style: `flex-grow: ${100 - strength}`}));
}

function factView(file, fact) {
  return element("div", {class: "condition"},
    element("p", {}, badge(FACT_VERDICTS[fact.status], fact.status), " ", fact.kind, ", ",
      link({file: file.name, line: fact.line}, `line ${fact.line}`)),
    element("p", {}, code(fact.text)),
    fact.path?.length > 0 && hint("When ", code(fact.path.join(" && "))),
    (fact.clauses ?? []).map(clause => hint("Add ", code(clause.text), ` before line ${clause.line}`)),
    fact.advice && hint(fact.advice));
}

function coverageView(file, name) {
  const measure = file.coverage.find(item => item.name === name);
  if (!measure) return file.missing.coverage && hint(`Coverage is not in this page: ${file.missing.coverage}`);
  const isSettled = fact => ["covered", "trivial"].includes(fact.status);
  const facts = (label, items, isOpen) => items.length > 0 && element("details", {open: isOpen && ""},
    element("summary", {}, `${plural(items.length, "fact")} ${label}`), items.map(fact => factView(file, fact)));
  return element("article", {class: `coverage ${measure.strength === 100 ? "proved" : "unknown"}`},
    element("p", {}, "Strength of its contract: ", element("strong", {}, `${measure.strength}%`)),
    strengthBar(measure.strength),
    (measure.warnings ?? []).map(warning => element("p", {}, `Line ${warning.line}: ${warning.text}`)),
    facts("to cover", measure.facts.filter(fact => !isSettled(fact)), true),
    facts("covered", measure.facts.filter(isSettled), false),
    measure.mutant && hint(`The contract still holds if line ${measure.mutant.line} becomes `, code(measure.mutant.after.trim())),
    (measure.limits ?? []).map(limit => hint(limit)));
}

function coverageSection() {
  const row = item => element("tr", {},
    element("th", {scope: "row"}, link({file: item.file, line: item.line}, item.name), " ", element("span", {class: "tag"}, item.file)),
    element("td", {class: "share"}, strengthBar(item.strength)),
    element("td", {class: "count narrow"}, `${item.strength}%`));
  const weakestFirst = [...project.strengths].sort((left, right) => left.strength - right.strength);
  return section("Coverage of the specification",
    weakestFirst.length > 0 && [hint("The share of what each function does that follows from its ACSL contract."),
      element("table", {}, weakestFirst.map(row))],
    project.unmeasured > 0
      ? hint(`${plural(project.unmeasured, "file")} with ACSL could not be measured for this page. `, code("vouch coverage FILE"), " measures one.")
      : weakestFirst.length === 0 && hint("No function has an ACSL contract, so there is nothing to measure."));
}
