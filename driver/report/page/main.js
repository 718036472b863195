// The frame, the keys, and the view that the address names.

const KEYS = [["j k", "next, previous check"], ["n p", "next, previous unproved"], ["← →", "step"],
  ["g", "picture"], ["/", "find a file"], ["s", "summary"], ["t", "light or dark"]];

const content = element("main", {tabindex: -1});
const fileLinks = project.files.map(file => element("a", {href: address({file: file.name}), title: file.name},
  element("span", {}, file.name), file.counts.violated > 0 && badge("violated", file.counts.violated), bar(file.counts)));
const filter = element("input", {
  type: "search", placeholder: "Find a file", "aria-label": "Find a file",
  oninput: () => fileLinks.forEach(item => { item.hidden = !item.title.toLowerCase().includes(filter.value.toLowerCase()); }),
  onkeydown: event => event.key === "Enter" && fileLinks.find(item => !item.hidden)?.click(),
});
let shownFile = null; // {file, listing, panel}, kept while only the line changes

function go(place) {
  location.hash = address(place);
}

function currentPlace() {
  const words = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const origin = fileData(words.from);
  const check = origin?.checks[Number(words.check)];
  const step = Number(words.step);
  return {
    name: words.file, file: fileData(words.file), line: Math.trunc(Number(words.line)) || 0, picture: words.picture,
    trace: check?.events?.[step] ? traceOf(origin, check) : null, step,
  };
}

function show(view) {
  shownFile = null;
  content.replaceChildren(view);
  content.scrollTop = 0;
  (view.querySelector(".listing, .canvas") ?? content).focus({preventScroll: true});
}

function showSource({file, line, trace, step}) {
  if (shownFile?.file !== file) {
    const listing = listingView(file);
    const panel = element("aside", {"aria-label": "Details", "aria-live": "polite", tabindex: 0});
    show(element("div", {class: "file"},
      element("div", {class: "heading"}, element("h1", {}, link({file: file.name}, file.name)),
        VERDICTS.filter(verdict => file.counts[verdict]).map(verdict => badge(verdict, `${figure(file.counts[verdict])} ${verdict}`))),
      listing, panel));
    shownFile = {file, listing, panel};
  }
  const {listing, panel} = shownFile;
  const focused = panel.contains(document.activeElement) && document.activeElement;
  panel.replaceChildren(element("div", {}, trace ? tracePanel(trace, step) : line ? linePanel(file, line) : filePanel(file)));
  panel.scrollTop = 0;
  panel.querySelector("[aria-current]")?.scrollIntoView({block: "nearest"});
  if (focused) (document.getElementById(focused.id) ?? panel).focus({preventScroll: true});
  markLine(listing, line, trace && `${step + 1}. ${trace.check.events[step].text}`);
}

function showPicture(file, name) {
  show(pictureView(file, name));
  content.querySelector("svg g")?.scrollIntoView({block: "nearest", inline: "center"});
}

function route() {
  const place = currentPlace();
  fileLinks.forEach(item => item.setAttribute("aria-current", item.title === place.name && "page"));
  document.title = `${place.name ?? project.title} – Vouch`;
  if (place.file && place.picture) showPicture(place.file, place.picture);
  else if (place.file) showSource(place);
  else if (fileNumbers.has(place.name))
    show(element("div", {class: "sheet"}, element("h1", {}, place.name),
      hint("The page had no room for this file. Make a report of its own folder of the build.")));
  else show(summaryView());
}

function moveToCheck({file, line}, direction, isWanted) {
  const lines = (file?.checks ?? []).filter(isWanted).map(check => check.line);
  const found = direction > 0 ? lines.find(other => other > line) : lines.findLast(other => other < line);
  if (found) go({file: file.name, line: found});
}

function togglePicture({file, line, picture}) {
  const name = file && functionAt(file, line);
  if (picture) content.querySelector(".heading a")?.click();
  else if (name) go({file: file.name, picture: name});
}

function toggleTheme() {
  const root = document.documentElement;
  root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target === filter) return;
  const place = currentPlace();
  const isUnproved = check => check.verdict !== "proved";
  const stepButton = document.getElementById(`step-${event.key}`);
  const action = stepButton ? () => stepButton.click() : {
    j: () => moveToCheck(place, 1, () => true),
    k: () => moveToCheck(place, -1, () => true),
    n: () => moveToCheck(place, 1, isUnproved),
    p: () => moveToCheck(place, -1, isUnproved),
    g: () => togglePicture(place),
    s: () => go({}),
    t: toggleTheme,
    "/": () => filter.focus(),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

document.documentElement.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
document.body.append(
  element("header", {}, link({}, element("strong", {}, "Vouch"), " ", project.title),
    element("span", {class: "keys"}, KEYS.map(([keys, meaning]) =>
      element("span", {}, keys.split(" ").map(key => element("kbd", {}, key)), " ", meaning))),
    element("button", {onclick: toggleTheme}, "Light / dark")),
  element("nav", {"aria-label": "Files"}, link({}, "Summary"), filter, fileLinks),
  content);
addEventListener("hashchange", route);
addEventListener("keydown", onKey);
route();
