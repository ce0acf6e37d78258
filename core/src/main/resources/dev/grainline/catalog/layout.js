// Has d3-dag place a graph in layers, inputs to the left, with the care that its size allows.

const BOX = {height: 44, gap: 56, margin: 14};

/** A graph with more boxes than this is for seeing its shape; a smaller one is kept narrow enough to read. */
const MOST_READ = 400;

/** The most lanes, each an edge's way through a layer that it skips. Edges past that run direct. */
const MOST_LANES = 600;

/** Operators for graphs of up to so many boxes, edges and lanes. The better ones slow down sooner. */
const EFFORTS = [
  {most: 250, layering: d3.layeringSimplex(), decross: d3.decrossTwoLayer(), coord: d3.coordSimplex()},
  {most: 2000, layering: d3.layeringLongestPath(), decross: d3.decrossTwoLayer().passes(4), coord: d3.coordGreedy()},
  {most: Infinity, layering: d3.layeringLongestPath(), decross: d3.decrossDfs(), coord: d3.coordGreedy()},
];

/** Gives a spot for each item, and for each edge the points that it runs through. */
function layOut(items, boxWidth) {
  const dag = d3.graph();
  const placed = new Map(d3.sort(items, (item) => item.order).map((item) => [item, dag.node(item)]));
  const links = [...placed].flatMap(([item, node]) =>
    item.inputs.filter((input) => placed.has(input)).map((input) => dag.link(placed.get(input), node)));

  // Every box keeps an edge from the layer before, so leaving long edges out moves no box's layer.
  d3.layeringLongestPath()(dag, d3.layerSeparation);
  const skipped = ({source, target}) => Math.abs(target.y - source.y) - 1;
  const direct = new Set();
  let lanes = 0;
  for (const link of d3.sort(links, skipped)) {
    lanes += skipped(link);
    if (lanes > MOST_LANES) direct.add(link);
  }
  direct.forEach((link) => link.delete());

  const size = items.length + links.length + Math.min(lanes, MOST_LANES);
  const {layering, decross, coord} = EFFORTS.find(({most}) => size <= most);
  const {width: across, height: along} = d3.sugiyama().layering(layering).decross(decross).coord(coord)
    .nodeSize([BOX.height, boxWidth]).gap([BOX.margin, BOX.gap])(dag);

  // d3-dag's layers run downward. A tall graph is spread too, so that its edges do not run upright.
  const spread = Math.max(1, (items.length > MOST_READ ? across : Math.min(across, 1600)) / along);
  const turned = ([x, y]) => ({x: y * spread, y: x});
  const spots = new Map([...placed].map(([item, node]) => [node, {item, ...turned([node.x, node.y])}]));
  const edges = links.map((link) => {
    const [from, to] = [spots.get(link.source), spots.get(link.target)];
    return {from, to, through: [from, ...(direct.has(link) ? [] : link.points.slice(1, -1).map(turned)), to]};
  });
  return {spots: [...spots.values()], edges};
}
