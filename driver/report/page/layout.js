// Lays a graph out in layers, after Sugiyama: rank the nodes, give each long edge a waypoint in
// every layer that it crosses, order each layer, then place it.

const LAYER_GAP = 34;
const NODE_GAP = 22;
const SWEEPS = 8;

/** Marks the edges that close a loop, and returns the nodes so that all others lead forward. */
function forwardOrder(entry) {
  const finished = [];
  const isOpen = new Map();
  (function visit(node) {
    isOpen.set(node, true);
    for (const edge of node.edges.toReversed()) {
      edge.isBack = isOpen.get(edge.to) === true;
      if (!isOpen.has(edge.to)) visit(edge.to);
    }
    isOpen.set(node, false);
    finished.push(node);
  })(entry);
  return finished.reverse();
}

function buildLayers(nodes) {
  const layers = [];
  const enter = node => (layers[node.rank] ??= []).push(Object.assign(node, {above: [], below: []}));
  const join = (upper, lower) => { upper.below.push(lower); lower.above.push(upper); };
  for (const node of nodes) {
    node.rank ??= 0;
    enter(node);
    for (const edge of node.edges)
      if (!edge.isBack) edge.to.rank = Math.max(edge.to.rank ?? 0, node.rank + 1);
  }
  // An edge back also has waypoints beside its two ends, so that it can leave below and enter above.
  for (const node of nodes)
    for (const edge of node.edges) {
      const [first, last] = edge.isBack ? [edge.to.rank, node.rank] : [node.rank + 1, edge.to.rank - 1];
      edge.waypoints = Array.from({length: last - first + 1}, (_, offset) => ({rank: first + offset, width: 0, height: 0}));
      edge.waypoints.forEach(enter);
      const chain = edge.isBack ? edge.waypoints : [node, ...edge.waypoints, edge.to];
      chain.slice(1).forEach((lower, index) => join(chain[index], lower));
      if (edge.isBack) {
        edge.waypoints[0].above.push(edge.to);
        edge.waypoints.at(-1).below.push(node);
      }
    }
  return layers;
}

const mean = numbers => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;

/** Puts each node as near to where it wants to be as its neighbours in the layer allow. */
function placeLayer(layer) {
  const groups = [];
  let offset = 0;
  layer.forEach((node, index) => {
    if (index) offset += (layer[index - 1].width + node.width) / 2 + NODE_GAP;
    node.offset = offset;
    let group = {nodes: [node], shift: node.wanted - offset};
    while (groups.length && groups.at(-1).shift > group.shift) {
      const nodes = [...groups.pop().nodes, ...group.nodes];
      group = {nodes, shift: mean(nodes.map(member => member.wanted - member.offset))};
    }
    groups.push(group);
  });
  for (const group of groups)
    for (const node of group.nodes) node.x = group.shift + node.offset;
}

function sweep(layers, sides, reorders) {
  for (const layer of layers) {
    for (const node of layer) {
      const neighbours = sides.flatMap(side => node[side]).filter(other => other.x !== undefined);
      node.wanted = neighbours.length ? mean(neighbours.map(other => other.x)) : node.x ?? 0;
    }
    if (reorders) layer.sort((left, right) => left.wanted - right.wanted);
    placeLayer(layer);
  }
}

/** Gives each node and waypoint `x`, its centre, and `top` and `bottom`, those of its layer.
    A node has `width`, `height` and `edges`, each with `to`. */
function layOut(entry) {
  const nodes = forwardOrder(entry);
  const layers = buildLayers(nodes);
  for (let round = 0; round < SWEEPS; round++) {
    sweep(layers, ["above"], true);
    sweep(layers.toReversed(), ["below"], true);
  }
  for (let round = 0; round < SWEEPS; round++) sweep(layers, ["above", "below"], false);
  const all = layers.flat();
  const left = all.reduce((least, node) => Math.min(least, node.x - node.width / 2), Infinity) - NODE_GAP;
  all.forEach(node => { node.x -= left; });
  let top = LAYER_GAP;
  for (const layer of layers) {
    const bottom = top + Math.max(...layer.map(node => node.height));
    layer.forEach(node => Object.assign(node, {top, bottom}));
    top = bottom + LAYER_GAP;
  }
  return {nodes, width: all.reduce((most, node) => Math.max(most, node.x + node.width / 2), 0) + NODE_GAP, height: top};
}
