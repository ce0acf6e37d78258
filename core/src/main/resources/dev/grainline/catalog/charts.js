// The calendar of partitions and the chart of rows. Times are wall-clock times, held as UTC.

const clockTime = (text) => new Date(/Z$|^.{10}$/.test(text) ? text : text + 'Z');
const dayName = d3.utcFormat('%Y-%m-%d');
const URGENCY = ['failed', 'held', 'stale', 'missing', 'done', 'expired'];

/** For each partition size: what a cell is, what a row of cells is, and how rows are named. */
const CALENDARS = {
  hour: {cell: d3.utcHour, row: d3.utcDay, label: '%Y-%m-%d', name: '%Y-%m-%dT%H', rows: 14, cells: 24},
  day: {cell: d3.utcDay, row: d3.utcMonth, label: '%b %Y', name: '%Y-%m-%d', rows: 12, cells: 31},
  week: {cell: d3.utcMonday, row: d3.utcYear, label: '%Y', name: '%Y-%m-%d', rows: 8, cells: 53},
  month: {cell: d3.utcMonth, row: d3.utcYear, label: '%Y', name: '%Y-%m', rows: 8, cells: 12},
  year: {cell: d3.utcYear, row: d3.utcYear.every(10), label: '%Ys', name: '%Y', rows: 8, cells: 10},
};

function calendar(node) {
  const form = CALENDARS[node.partition];
  const ranges = d3.sort(node.partitions, (range) => URGENCY.indexOf(range.state))
    .map((range) => ({...range, start: clockTime(range.start), end: clockTime(range.end)}));
  const rows = form.row.range(form.row.floor(d3.min(ranges, (r) => r.start)), d3.max(ranges, (r) => r.end));
  const line = (start) => h('div.days', null,
    h('span', null, d3.utcFormat(form.label)(start)),
    form.cell.range(start, form.row.offset(start)).map((time) => {
      const state = ranges.find((range) => range.start <= time && time < range.end)?.state;
      return h(`i.cell.${state || 'none'}`, {title: d3.utcFormat(form.name)(time) + (state ? `: ${state}` : '')});
    }));
  const grid = h('div.scroll', {style: `--cells: ${form.cells}`});
  let shown = form.rows;
  const earlier = h('button.plain', {onclick: () => { shown *= 4; draw(); }}, 'Show earlier');
  function draw() {
    grid.replaceChildren(...rows.slice(-shown).map(line));
    earlier.hidden = shown >= rows.length;
  }
  draw();
  const totals = d3.rollup(ranges, (own) => d3.sum(own, (range) => range.count), (range) => range.state);
  const legend = STATES.filter((state) => state !== 'expired' || totals.has(state))
    .map((state) => h('span', null, h(`i.cell.${state}`), `${number(totals.get(state) || 0)} ${state}`));
  return [earlier, grid, h('div.legend', null, legend)];
}

function rowsChart(node) {
  const [width, height, margin] = [520, 170, {left: 44, right: 8, top: 8, bottom: 22}];
  let points = node.rows_over_time;
  if (node.rows_by) {
    // A period with no rows is a gap in the chart.
    const period = CALENDARS[node.rows_by === 'ds' && node.partition !== 'hour' && node.partition || 'day'].cell;
    const counts = new Map(points);
    const end = period.offset(clockTime(points.at(-1)[0]));
    const start = d3.max([clockTime(points[0][0]), period.offset(end, -366)]);
    points = period.range(start, end).map(dayName).map((day) => [day, counts.get(day) || 0]);
  }
  const name = (index) => node.rows_by ? points[index][0] : moment(points[index][0]);
  const x = d3.scaleBand(d3.range(points.length), [margin.left, width - margin.right]).padding(0.15);
  const y = d3.scaleLinear([0, d3.max(points, (point) => point[1]) || 1], [height - margin.bottom, margin.top]).nice(4);
  const svg = d3.create('svg').attr('class', 'chart').attr('viewBox', [0, 0, width, height])
    .attr('role', 'img').attr('aria-label', 'Rows over time');
  svg.append('g').attr('transform', `translate(${margin.left},0)`).call(
    d3.axisLeft(y).tickValues(y.ticks(4).filter(Number.isInteger)).tickFormat(d3.format('~s'))
      .tickSize(margin.left + margin.right - width));
  const bar = Math.min(40, x.bandwidth());
  svg.append('g').selectAll('rect').data(points).join('rect')
    .attr('x', (_, index) => x(index) + (x.bandwidth() - bar) / 2).attr('width', bar)
    .attr('y', (point) => y(point[1])).attr('height', (point) => y(0) - y(point[1]))
    .append('title').text((point, index) => `${name(index)}: ${counted(point[1], 'row')}`);
  const label = (index, at, anchor) =>
    svg.append('text').attr('x', at).attr('y', height - 5).attr('text-anchor', anchor).text(name(index));
  label(0, margin.left, 'start');
  if (points.length > 1) label(points.length - 1, width - margin.right, 'end');
  return svg.node();
}
