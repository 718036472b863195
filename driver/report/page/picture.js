// A function's control-flow automaton. A box is a straight run of operations, shown as its source.

const LETTER_WIDTH = 7.25;
const ROW_HEIGHT = 17;
const BOX_PADDING = 6;
const LONGEST_LABEL = 44;
const MOST_ROWS = 8;

function shortened(text) {
  const letters = [...text.trim().replace(/\s+/g, " ")];
  return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : letters.join("");
}

/** Of an `if` with its body, or the head of a `for` loop, only the part at that column. */
function statementAt(text, column) {
  const guard = /^[\s}]*(else\s+)?(if|while)\s*\(([^()]|\([^()]*\))*\)/.exec(text);
  if (guard && column > guard[0].length) return text.slice(guard[0].length);
  const head = /^(\s*for\s*\()([^;]*);([^;]*);([^;]*)\)[^;)]*$/.exec(text);
  if (!head) return text;
  let end = head[1].length;
  return head.slice(2).find(part => column <= (end += part.length + 1) && part.trim()) ?? text;
}

function rowsOf(file, block) {
  const rows = block.lines.map(([line, column]) => ({
    line, text: shortened(statementAt(file.lines[line - 1] ?? "", column)),
    verdict: worstOf(file.checksByLine.get(line) ?? []),
  }));
  if (block.condition && rows.length) rows.at(-1).text = `${shortened(block.condition)} ?`;
  if (rows.length > MOST_ROWS) {
    const hidden = rows.splice(MOST_ROWS - 2, rows.length - MOST_ROWS + 1);
    rows.splice(-1, 0, {line: hidden[0].line, text: `… ${hidden.length} lines`, verdict: worstOf(hidden)});
  }
  return rows.map(row => ({...row, label: `${SYMBOLS[row.verdict] ?? " "} ${row.line} `}));
}

/** The entry's node. Blocks that do nothing are passed through. */
function graphOf(file, blocks) {
  const nodes = new Map(blocks.map(block => {
    const rows = rowsOf(file, block);
    const letters = Math.max(0, ...rows.map(row => row.label.length + row.text.length));
    return [block.id, {
      block, rows, width: letters * LETTER_WIDTH + 2 * BOX_PADDING, height: rows.length * ROW_HEIGHT + 2 * BOX_PADDING,
    }];
  }));
  const target = id => {
    let node = nodes.get(id);
    for (let hops = 0; hops < nodes.size && !node.rows.length && node.block.next && !node.block.otherwise; hops++)
      node = nodes.get(node.block.next);
    return node;
  };
  for (const node of nodes.values()) {
    const {next, otherwise} = node.block;
    node.edges = otherwise ? [{to: target(next), label: "yes"}, {to: target(otherwise), label: "no"}]
      : next ? [{to: target(next)}] : [];
  }
  return nodes.get(blocks[0].id);
}

const curveTo = (fromX, fromY, x, y) => `C${fromX} ${(fromY + y) / 2} ${x} ${(fromY + y) / 2} ${x} ${y}`;
const turnTo = (fromX, fromY, x, y, reach) => `C${fromX} ${fromY + reach} ${x} ${y + reach} ${x} ${y}`;

/** Where an edge meets a box: towards the side that it comes from or goes to. */
const portOf = (node, towards) => node.x + Math.max(-node.width / 3, Math.min(node.width / 3, (towards - node.x) / 2));

function edgeShapes(node, edge) {
  const route = edge.isBack ? edge.waypoints.toReversed() : edge.waypoints;
  const start = portOf(node, (route[0] ?? edge.to).x);
  const end = portOf(edge.to, (route.at(-1) ?? node).x);
  const turn = LAYER_GAP * 0.7;
  let [x, y] = [start, node.bottom];
  let path = `M${x} ${node.top + node.height}V${y}`;
  route.forEach((point, index) => {
    const [enter, leave] = edge.isBack ? [point.bottom, point.top] : [point.top, point.bottom];
    path += edge.isBack && !index ? turnTo(x, y, point.x, enter, turn) : curveTo(x, y, point.x, enter);
    path += `V${leave}`;
    [x, y] = [point.x, leave];
  });
  const tip = edge.to.top - 7;
  path += `${edge.isBack ? turnTo(x, y, end, tip, -turn) : curveTo(x, y, end, tip)}v6`;
  const isLeft = start < node.x;
  return [
    shape("path", {d: path, class: edge.isBack ? "edge back" : "edge", "marker-end": "url(#arrow)"}),
    edge.label && shape("text", {
      x: start + (isLeft ? -5 : 5), y: node.top + node.height + 11, class: "choice", "text-anchor": isLeft ? "end" : "start",
    }, edge.label),
  ];
}

function boxShape(file, node) {
  const left = node.x - node.width / 2;
  const row = (item, index) => shape("a", {href: address({file: file.name, line: item.line})},
    shape("text", {x: left + BOX_PADDING, y: node.top + BOX_PADDING + (index + 0.75) * ROW_HEIGHT},
      shape("tspan", {class: `label ${classOf(item.verdict ?? "")}`}, item.label), item.text));
  const isViolated = node.rows.some(item => item.verdict === "violated");
  return shape("g", {class: isViolated && "failing"},
    shape("rect", {x: left, y: node.top, width: node.width, height: node.height, rx: 6, class: !node.edges.length && "exit"}),
    node.rows.map(row));
}

function drawing(file, picture) {
  const {nodes, width, height} = layOut(graphOf(file, picture.blocks));
  return shape("svg", {width, height, viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": `Control flow of ${picture.name}`},
    shape("marker", {id: "arrow", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto"},
      shape("path", {d: "M0 0L8 4L0 8z"})),
    nodes.map(node => node.edges.map(edge => edgeShapes(node, edge))),
    nodes.map(node => boxShape(file, node)));
}

function pictureView(file, name) {
  const picture = file.pictures.get(name);
  const why = picture ? `it has ${picture.size} blocks` : file.missing.pictures ?? "the time for details ran out";
  const canvas = element("div", {class: "canvas", tabindex: 0, role: "region", "aria-label": "Picture"},
    picture?.blocks ? drawing(file, picture)
      : hint(`This function is not drawn: ${why}. `, code(`vouch check --dump-cfa dot ${file.name}`), " gives it to Graphviz."));
  const line = picture?.line ?? file.functions.find(item => item.name === name)?.line ?? 1;
  return element("div", {class: "pictured"},
    element("div", {class: "heading"}, element("h1", {}, name), link({file: file.name, line}, `${file.name}:${line}`),
      element("span", {class: "hint"}, "Dashed edges close loops; a thick border ends a run."),
      picture?.blocks && element("label", {},
        element("input", {type: "checkbox", onchange: () => canvas.classList.toggle("fitted")}), " Fit to width")),
    canvas);
}
