// A file's text, with a mark on each line that has checks.

const TOKENS = new RegExp([
  String.raw`(?<comment>\/\*[^]*?\*\/|\/\/.*)`,
  String.raw`(?<literal>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')`,
  String.raw`(?<keyword>^[ \t]*#[ \t]*\w+|\b(?:break|case|char|const|continue|default|do|double|else|enum|extern|` +
    String.raw`float|for|goto|if|inline|int|long|register|return|short|signed|sizeof|static|struct|switch|` +
    String.raw`typedef|union|unsigned|void|volatile|while)\b)`,
].join("|"), "gm");

/** For each line, its strings and coloured spans. */
function colouredLines(lines) {
  const text = lines.join("\n");
  const coloured = [[]];
  const add = (piece, kind) => piece.split("\n").forEach((part, number) => {
    if (number) coloured.push([]);
    if (part) coloured.at(-1).push(kind ? element("span", {class: kind}, part) : part);
  });
  let end = 0;
  for (const match of text.matchAll(TOKENS)) {
    add(text.slice(end, match.index));
    add(match[0], Object.keys(match.groups).find(kind => match.groups[kind]));
    end = match.index + match[0].length;
  }
  add(text.slice(end));
  return coloured;
}

function sourceRow(file, line, pieces) {
  const checks = file.checksByLine.get(line) ?? [];
  const verdict = worstOf(checks);
  const label = verdict && `${plural(checks.length, "check")}; the worst is ${verdict}`;
  return element("div", {class: `row ${verdict ? classOf(verdict) : ""}`, id: `line-${line}`, "data-line": line},
    element("span", {class: "number"}, line),
    element("span", {class: "mark", title: label, "aria-label": label, role: verdict && "img"}, SYMBOLS[verdict]),
    element("code", {}, pieces));
}

function inlineNote(kind, text) {
  return element("div", {class: `note ${kind}`}, text);
}

function listingView(file) {
  const invariants = byLine(file.invariants);
  const measures = byLine(file.coverage);
  const rows = colouredLines(file.lines).map((pieces, index) => [
    (invariants.get(index + 1) ?? []).map(invariant => inlineNote("proved", `invariant: ${invariant.expression}`)),
    (measures.get(index + 1) ?? []).map(measure => inlineNote("not-analysed", `strength of the contract: ${measure.strength}%`)),
    sourceRow(file, index + 1, pieces),
    (file.checksByLine.get(index + 1) ?? []).filter(check => check.verdict === "violated")
      .map(check => inlineNote("violated", check.state ? `${STATES[check.state]}: ${check.message}` : check.message)),
  ]);
  const select = event => {
    const row = event.target.closest(".row");
    if (row && getSelection().isCollapsed) go({file: file.name, line: row.dataset.line});
  };
  return element("div", {class: "listing", tabindex: 0, role: "region", "aria-label": "Source", onclick: select},
    element("div", {}, rows));
}

function markLine(listing, line, stepText) {
  listing.querySelector(".selected")?.classList.remove("selected");
  listing.querySelector(".note.step")?.remove();
  const row = listing.querySelector(`#line-${line}`);
  if (!row) return;
  row.classList.add("selected");
  if (stepText) row.after(inlineNote("step", stepText));
  const place = row.getBoundingClientRect();
  const view = listing.getBoundingClientRect();
  if (place.top < view.top || place.bottom + 3 * place.height > view.bottom)
    listing.scrollTop += place.top - view.top - view.height / 3;
}
