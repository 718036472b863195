// The project's data, and the small parts that every view is made of.

const VERDICTS = ["proved", "conditional", "unknown", "violated", "not analysed"];
const WORST_FIRST = ["violated", "unknown", "conditional", "not analysed", "proved"];
const SYMBOLS = {proved: "✓", conditional: "◐", unknown: "?", violated: "✗", "not analysed": "–"};

const project = JSON.parse(document.getElementById("project").textContent);
const fileNumbers = new Map(project.files.map((file, number) => [file.name, number]));
const openedFiles = new Map();

/** A file's source, checks and details; null if the page had no room for them. */
function fileData(name) {
  if (!openedFiles.has(name)) {
    const holder = document.getElementById(`file-${fileNumbers.get(name)}`);
    const file = holder && {pictures: {}, explained: [], coverage: [], contracts: [], bounds: {}, missing: {}, ...JSON.parse(holder.textContent)};
    if (file) {
      file.checksByLine = byLine(file.checks);
      file.pictures = new Map(Object.entries(file.pictures));
      for (const [key, bounds] of Object.entries(file.bounds)) {
        const line = Number(key);
        if (bounds.length > 0 && !file.invariants.some(invariant => invariant.line === line))
          file.invariants.push({line, function: functionAt(file, line), expression: bounds.join(" && ")});
      }
    }
    openedFiles.set(name, file);
  }
  return openedFiles.get(name);
}

function byLine(items) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(item.line)) groups.set(item.line, []);
    groups.get(item.line).push(item);
  }
  return groups;
}

/** Strings become text nodes, and what is false, null or undefined is left out. */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes))
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (isPresent(value)) node.setAttribute(name, value);
  for (const child of children.flat(Infinity))
    if (isPresent(child)) node.append(child);
  return node;
}

const isPresent = value => value !== false && value !== null && value !== undefined;
const element = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const shape = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const address = place => `#${new URLSearchParams(place)}`;
const link = (place, ...children) => element("a", {href: address(place)}, children);
const code = text => element("code", {}, text);
const hint = (...children) => element("p", {class: "hint"}, children);
const figure = count => count.toLocaleString("en");
const plural = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
const total = counts => VERDICTS.reduce((sum, verdict) => sum + counts[verdict], 0);
const classOf = verdict => verdict.replace(" ", "-");
const worstOf = checks => WORST_FIRST.find(verdict => checks.some(check => check.verdict === verdict));

function badge(verdict, text = verdict) {
  return element("span", {class: `badge ${classOf(verdict)}`},
    element("span", {"aria-hidden": "true"}, SYMBOLS[verdict], " "), text);
}

function bar(counts) {
  const present = VERDICTS.filter(verdict => counts[verdict]);
  const label = present.map(verdict => `${figure(counts[verdict])} ${verdict}`).join(", ") || "no checks";
  return element("span", {class: "bar", role: "img", "aria-label": label, title: label},
    present.map(verdict => element("span", {class: classOf(verdict), style: `flex-grow: ${counts[verdict]}`})));
}

/** A row for each item that has `counts`. `name` gives its first cell. */
function countsTable(heading, items, name) {
  const cell = (count, verdict) =>
    element("td", {class: `count ${count ? classOf(verdict) : "zero"}`}, figure(count));
  return element("table", {},
    element("thead", {}, element("tr", {}, element("th", {}, heading), element("td"),
      VERDICTS.map(verdict => element("th", {class: "count"}, verdict)))),
    element("tbody", {}, items.map(item => element("tr", {},
      element("th", {scope: "row"}, name(item)), element("td", {class: "share"}, bar(item.counts)),
      VERDICTS.map(verdict => cell(item.counts[verdict], verdict))))));
}

function section(heading, ...children) {
  return element("section", {}, element("h2", {}, heading), children);
}
