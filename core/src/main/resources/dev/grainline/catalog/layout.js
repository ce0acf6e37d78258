// Places a graph in layers, inputs to the left. D3's forces order and space each layer.

const BOX = {width: 204, height: 44, row: 58, gap: 56};

/** In a graph up to this size, an edge that skips a layer is given a lane of its own there. */
const MOST_ROUTED = 250;

function layOut(items) {
  const sorted = [...items].sort((a, b) => a.order - b.order);
  const spots = new Map(sorted.map((item) => [item, {item, layer: 0, size: BOX.row}]));
  const among = (others) => others.map((other) => spots.get(other)).filter(Boolean);
  for (const spot of spots.values()) {
    spot.layer = d3.max(among(spot.item.inputs), (input) => input.layer + 1) ?? 0;
  }
  for (const spot of spots.values()) {
    if (spot.layer === 0) spot.layer = (d3.min(among(spot.item.readers), (r) => r.layer) ?? 1) - 1;
  }

  const all = [...spots.values()];
  const edges = [];
  for (const to of spots.values()) {
    for (const from of among(to.item.inputs)) {
      const lanes = spots.size > MOST_ROUTED ? [] :
        d3.range(from.layer + 1, to.layer).map((layer) => ({layer, size: 12}));
      all.push(...lanes);
      edges.push({from, to, through: [from, ...lanes, to]});
    }
  }
  const links = edges.flatMap((edge) => d3.pairs(edge.through, (source, target) => ({source, target})));
  const layers = d3.group(all, (spot) => spot.layer);

  // A tall graph is spread sideways too, so that its edges do not run upright.
  const tallest = d3.max(layers.values(), (layer) => layer.length) * BOX.row;
  const step = Math.max(BOX.width + BOX.gap, Math.min(2000, tallest / layers.size));
  for (const spot of all) spot.fx = spot.layer * step;
  seed(all, links);
  layers.forEach(separate);

  const simulation = d3.forceSimulation(all).stop()
    .force('links', d3.forceLink(links).distance(0).strength(0.3));
  for (let round = 0; round < 24; round++) {
    simulation.tick(5);
    layers.forEach(separate);
  }
  return {spots: [...spots.values()], edges};
}

/** Starts connected spots near each other, in the order of a depth-first walk. */
function seed(all, links) {
  const near = new Map(all.map((spot) => [spot, []]));
  for (const {source, target} of links) {
    near.get(source).push(target);
    near.get(target).push(source);
  }
  const stack = [...all].reverse();
  for (let y = 0; stack.length > 0;) {
    const spot = stack.pop();
    if (spot.y !== undefined) continue;
    spot.y = y += BOX.row / 4;
    stack.push(...near.get(spot));
  }
}

/** Moves the spots of a layer as little as will keep them from overlapping. */
function separate(layer) {
  const runs = [];
  for (const spot of layer.sort((a, b) => a.y - b.y)) {
    let run = {spots: [spot], top: spot.y - spot.size / 2, size: spot.size};
    while (runs.length > 0 && runs.at(-1).top + runs.at(-1).size > run.top) {
      const above = runs.pop();
      const share = run.spots.length / (run.spots.length + above.spots.length);
      above.top += (run.top - above.size - above.top) * share;
      above.size += run.size;
      above.spots.push(...run.spots);
      run = above;
    }
    runs.push(run);
  }
  for (let {spots, top} of runs) {
    for (const spot of spots) {
      spot.y = top + spot.size / 2;
      top += spot.size;
    }
  }
}
