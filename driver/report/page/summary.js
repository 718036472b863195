// The project at a glance.

const MOST_REASONS = 12;
const STATES = {new: "new", known: "in the baseline", suppressed: "suppressed"};
const DOUBTFUL_GAPS = ["stale", "unreadable", "not verified"];
const MEANINGS = {
  proved: "No execution fails them",
  conditional: "Safe if callers and unseen functions keep a condition",
  unknown: "Not decided, for a stated reason",
  violated: "A replayed execution fails them",
  "not analysed": "No entry point reaches them",
};

function verdictCard(verdict) {
  const count = project.counts[verdict];
  const share = Math.floor(100 * count / (total(project.counts) || 1));
  return element("div", {class: `card ${count ? classOf(verdict) : "zero"}`},
    element("strong", {}, figure(count)), element("span", {class: "hint"}, share > 0 && ` ${share}%`),
    element("div", {}, badge(verdict)), hint(MEANINGS[verdict]));
}

function warningRow(warning) {
  return element("tr", {},
    element("td", {class: "narrow"}, badge(warning.state === "new" ? "violated" : "not analysed", STATES[warning.state])),
    element("td", {class: "narrow"}, link({file: warning.file, line: warning.line}, `${warning.file}:${warning.line}`)),
    element("td", {}, warning.verdict && warning.verdict !== "violated" && `${warning.verdict}: `, warning.message,
      " ", element("span", {class: "tag"}, warning.tag), warning.reason && hint(`Reason: ${warning.reason}`)));
}

function warningsSection() {
  const rows = Object.keys(STATES).flatMap(state => project.warnings.filter(warning => warning.state === state));
  return section("Warnings", rows.length
    ? element("table", {}, rows.map(warningRow))
    : hint("None. That is no proof: conditional and unknown checks may still fail."));
}

function frequencyTable(rows, noun) {
  return element("table", {}, rows.map(row => element("tr", {},
    element("td", {class: "count narrow"}, plural(row.count, noun)), element("td", {}, row.text))));
}

function gapsSection() {
  return section("Not covered", element("table", {}, project.gaps.map(gap => element("tr", {},
    element("td", {class: "narrow"}, gap.kind), element("td", {}, code(gap.file)), element("td", {}, gap.reason)))));
}

function summaryView() {
  const files = project.files.filter(file => total(file.counts));
  const doubts = project.gaps.filter(gap => DOUBTFUL_GAPS.includes(gap.kind)).length;
  return element("div", {class: "sheet"},
    element("h1", {}, `${plural(total(project.counts), "check")} in ${plural(files.length, "file")}`),
    doubts > 0 && element("p", {class: "alert", role: "alert"},
      `This report is incomplete: ${plural(doubts, "file")} had no usable results. See “Not covered”, and build again.`),
    bar(project.counts),
    element("div", {class: "cards"}, VERDICTS.map(verdictCard)),
    warningsSection(),
    project.gaps.length > 0 && gapsSection(),
    section("Files", countsTable("File", files, file => link({file: file.name}, file.name))),
    coverageSection(),
    project.reasons.length > 0 &&
      section("Commonest reasons for unknown", frequencyTable(project.reasons.slice(0, MOST_REASONS), "check")),
    project.assumptions.length > 0 && section("What the proofs assume", frequencyTable(project.assumptions, "compile")));
}
