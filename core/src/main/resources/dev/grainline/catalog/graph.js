// Draws sources and models, folders or columns as a graph that can be dragged, zoomed and followed.

/** Below this scale labels cannot be read, and boxes are drawn as solid marks. */
const LEGIBLE = 0.3;

function look(item) {
  if (item.members) {
    return {under: counted(item.members.length, item.kind), href: route('lineage', `folder:${item.path}`), state: item.state};
  }
  return item.node ?
    {under: item.node.name, href: pageOf(item.node, !item.isRows && item.name), state: item.node.state} :
    {under: kindOf(item), href: pageOf(item), state: item.state};
}

/** A box is as wide as the graph's longest name, up to this many characters. */
const LONGEST_LABEL = 40;

/** Each text as a box shows it. A long one loses its middle, or else all but where it differs from its like. */
function labels(texts) {
  const most = LONGEST_LABEL;
  const cut = (text) => text.length > most ? `${text.slice(0, most / 2)}…${text.slice(1 - most / 2)}` : text;
  return new Map(d3.groups(new Set(texts), cut).flatMap(([label, alike]) => alike.map((text) => {
    if (alike.length === 1) return [text, label];
    const shared = (other) => other === text ? 0 : d3.range(text.length).find((at) => text[at] !== other[at]) ?? text.length;
    const from = Math.max(0, d3.max(alike, shared) - most / 2);
    return [text, `…${text.slice(from, from + most - 2)}…`];
  })));
}

/** Only folders can read each other in a circle, so that an edge runs leftward. */
const runsBack = ({from, to}) => from.x >= to.x;

function edgePath(edge, half) {
  const through = runsBack(edge) ? edge.through.toReversed() : edge.through;
  const path = d3.path();
  path.moveTo(through[0].x + half, through[0].y);
  for (const [from, to] of d3.pairs(through)) {
    const middle = (from.x + to.x) / 2;
    path.bezierCurveTo(middle, from.y, middle, to.y, to.x - half, to.y);
    if (!to.item) path.lineTo(to.x + half, to.y);
  }
  return path.toString();
}

function graph(items, focus) {
  if (items.length === 0) return muted('There is nothing to show.');
  const label = labels(items.flatMap((item) => [item.name, look(item).under]));
  const width = Math.max(204, 36 + 8 * d3.max(items, (item) => Math.max(label.get(item.name).length, 0.85 * label.get(look(item).under).length)));
  const {spots, edges} = layOut(items, width);
  const svg = d3.create('svg').attr('aria-label', 'Lineage, from inputs on the left');
  const canvas = svg.append('g');
  const lines = canvas.selectAll('path').data(edges).join('path')
    .attr('class', (edge) => edge.to.item.guessed ? 'edge guessed' : 'edge')
    .classed('back', runsBack)
    .attr('d', (edge) => edgePath(edge, width / 2));
  const boxes = canvas.selectAll('a').data(spots).join('a')
    .attr('href', ({item}) => look(item).href)
    .attr('class', ({item}) => `box ${look(item).state || 'unknown'}`)
    .classed('source', ({item}) => (item.node || item).kind === 'source')
    .classed('rows', ({item}) => item.isRows)
    .classed('focus', ({item}) => item === focus)
    .attr('transform', ({x, y}) => `translate(${x - width / 2},${y - BOX.height / 2})`);
  boxes.append('title').text(({item}) => [item.path || item.name, stateName(look(item).state)].filter(Boolean).join(': '));
  boxes.append('rect').attr('width', width).attr('height', BOX.height).attr('rx', 8);
  boxes.append('circle').attr('cx', 14).attr('cy', 15).attr('r', 4);
  boxes.append('text').attr('x', 25).attr('y', 19).text(({item}) => label.get(item.name));
  boxes.append('text').attr('class', 'under').attr('x', 25).attr('y', 35)
    .text(({item}) => label.get(look(item).under));

  function light(item) {
    const steps = item?.members ? 1 : Infinity;
    const up = new Set(item ? [item, ...reach(item, 'inputs', steps).keys()] : []);
    const down = new Set(item ? [item, ...reach(item, 'readers', steps).keys()] : []);
    svg.classed('lighting', Boolean(item));
    boxes.classed('lit', (spot) => up.has(spot.item) || down.has(spot.item));
    lines.classed('lit', ({from, to}) => item?.members ?
      from.item === item || to.item === item : up.has(to.item) || down.has(from.item));
  }
  boxes.on('mouseenter focus', (_, {item}) => light(item)).on('mouseleave blur', () => light());

  const [left, right] = d3.extent(spots, (spot) => spot.x);
  const [top, bottom] = d3.extent(spots, (spot) => spot.y);
  const extent = {width: right - left + width + 40, height: bottom - top + BOX.height + 48};
  // A plain wheel scrolls the page, and so does one finger.
  const zoom = d3.zoom().scaleExtent([0.001, 2])
    .filter((event) => event.type === 'wheel' ? event.ctrlKey || event.metaKey :
      event.touches ? event.touches.length > 1 : !event.button)
    .on('zoom', ({transform}) => {
      canvas.attr('transform', transform);
      svg.classed('far', transform.k < LEGIBLE);
    });
  svg.call(zoom);

  function show(scale, x, y) {
    const {clientWidth, clientHeight} = frame;
    svg.call(zoom.transform,
      d3.zoomIdentity.translate(clientWidth / 2, clientHeight / 2).scale(scale).translate(-x, -y));
  }
  // A box that is clicked is in view already, and must not move from under the pointer.
  boxes.on('focus.view', (event, {x, y}) => {
    const [box, shown] = [event.target.getBoundingClientRect(), frame.getBoundingClientRect()];
    const {k: scale} = d3.zoomTransform(svg.node());
    const isOutside = box.left < shown.left || box.right > shown.right || box.top < shown.top || box.bottom > shown.bottom;
    if (!event.target.matches(':hover') && (isOutside || scale < LEGIBLE)) show(Math.max(scale, 0.75), x, y);
  });
  const fitting = () => Math.min(1, frame.clientWidth / extent.width, frame.clientHeight / extent.height);
  const fit = () => show(fitting(), (left + right) / 2, (top + bottom) / 2);
  const button = (label, text, onclick) => h('button', {'aria-label': label, title: label, onclick}, text);
  const frame = h('div.graph', null, svg.node(), h('div.zoom', null,
    button('Zoom in (Ctrl and wheel)', '+', () => svg.call(zoom.scaleBy, 1.6)),
    button('Zoom out', '−', () => svg.call(zoom.scaleBy, 1 / 1.6)),
    button('Show all', 'Fit', fit)));

  // The frame has a width once the caller has put it in the page.
  queueMicrotask(() => {
    const fullWidth = Math.min(1, frame.clientWidth / extent.width);
    const readable = Math.max(0.6, fullWidth);
    frame.style.height = `min(68vh, ${Math.max(150, extent.height * readable + 40)}px)`;
    const centre = spots.find((spot) => spot.item === focus);
    if (fitting() >= 0.5) fit();
    else if (centre) show(0.75, centre.x, centre.y);
    else if (spots.length > MOST_READ) fit();
    else if (fullWidth >= 0.5) show(fullWidth, (left + right) / 2, d3.median(spots, (spot) => spot.y));
    else show(readable, left + frame.clientWidth / readable / 2 - width, d3.least(spots, (spot) => spot.x).y);
  });
  return frame;
}

/** The project's folders, or the parts of large ones, each in the most urgent state of its members, and reading the folders that they read. */
function folders() {
  const all = new Map(d3.groups(nodes, (node) => node.part).map(([path, members], order) => [path, {
    path, members, order, readers: [],
    name: path.replace(/^models\//, ''),
    kind: members[0].kind === 'source' ? 'source' : 'model',
    state: URGENCY.find((state) => members.some((node) => node.state === state)),
  }]));
  for (const folder of all.values()) {
    const read = new Set(folder.members.flatMap((node) => node.inputs.map((input) => all.get(input.part))));
    folder.inputs = [...read].filter((input) => input !== folder);
    folder.inputs.forEach((input) => input.readers.push(folder));
  }
  return [...all.values()];
}

/** An item with what it is made from and what is made from it. */
function neighbourhood(item, steps) {
  return [...new Set([item, ...reach(item, 'inputs', steps).keys(), ...reach(item, 'readers', steps).keys()])];
}
