// The page of a source or a model.

/** A page opens on the widest neighbourhood that has no more boxes than this. */
const COMFORTABLE = 40;

function nodePage(node, columnName) {
  const column = columnName && columns.get(columnId(node.id, columnName));
  return [
    h('div.title', null, h('h1', null, node.name), h('span.badge', null, kindOf(node)), node.state && badge(node.state)),
    node.description && h('p.description', null, node.description),
    troubleCard(node),
    columnName && columnCard(node, columnName, column),
    column ? dependentsCard(column) : facts(node),
    lineageCard(node, column),
    h('div.pair', null, partitionsCard(node), rowsCard(node)),
    columnsCard(node, column),
    testsCard(node),
    codeCard(node),
    !column && downstreamCard(node),
  ];
}

function facts(node) {
  const code = (text) => text && h('code', null, text);
  const scope = (kind, name) => h('a.chip', {href: route('lineage', `${kind}:${name}`)}, name);
  const entries = [
    ['Owner', node.owner && scope('owner', node.owner)],
    ['Tags', node.tags.length > 0 && node.tags.map((tag) => scope('tag', tag))],
    ['Grain', code(node.grain?.join(', '))],
    ['Time', code(node.time)],
    ['Table', code(node.table)],
    ['Files', code(node.path)],
    ['Rows', node.rows !== undefined && number(node.rows)],
    ['Newest rows', node.rows_by && node.rows_over_time.at(-1)?.[0]],
    ['Last published', node.published_at && moment(node.published_at)],
    ['Freshness', node.freshness],
    ...Object.entries(node.meta).map(([key, value]) => [key, typeof value === 'string' ? value : JSON.stringify(value)]),
  ];
  return factList(entries);
}

function factList(entries) {
  return h('dl.facts', null, entries.filter(([, value]) => value)
    .map(([name, value]) => h('div', null, h('dt', null, name), h('dd', null, value))));
}

function lineageCard(node, column) {
  const focus = column || node;
  const holder = h('div');
  function draw(steps) {
    const items = neighbourhood(focus, Number(steps));
    holder.replaceChildren(graph(items, focus));
    const beyond = neighbourhood(focus, Infinity).length - items.length;
    if (beyond > 0) {
      holder.append(muted(`${number(beyond)} more lie beyond ${counted(Number(steps), 'step')}. Choose "All steps" to draw them.`));
    }
    if (items.some((item) => item.isRows)) {
      holder.append(muted('"its rows" is a model that filters, joins, groups, orders, times or deletes rows by the column.'));
    }
    if (items.some((item) => item.guessed)) {
      holder.append(muted('Dashed lines are best effort: they lead from every column that this one may come from.'));
    }
  }
  const steps = ['Infinity', '3', '2'].find((n) => neighbourhood(focus, Number(n)).length <= COMFORTABLE) || '1';
  draw(steps);
  const subjects = [['', 'Whole table'], ...node.columns.map(({name}) => [name, name])];
  const depths = [['1', '1 step'], ['2', '2 steps'], ['3', '3 steps'], ['Infinity', 'All steps']];
  return card(column ? `Lineage of ${column.name}` : 'Lineage', h('div.controls', null,
    choice('Column to follow', subjects, column?.name, (name) => { location.hash = pageOf(node, name); }),
    choice('How far to follow', depths, steps, draw)), holder);
}

function partitionsCard(node) {
  return node.partitions && card('Partitions', null,
    node.partitions.length > 0 ? calendar(node) : muted('No partition is ready yet.'),
    node.waiting_for && muted(`Next: ${node.waiting_for}`));
}

function rowsCard(node) {
  return node.rows_over_time?.length > 0 && card('Rows over time',
    h('span.muted', null, node.rows_by ? `by ${node.rows_by}` : 'at each publish'), rowsChart(node));
}

function columnsCard(node, chosen) {
  const grain = new Set(node.grain?.map((name) => name.toLowerCase()));
  const origin = ([id, name]) => byId.has(id) &&
    h('a.origin', {href: pageOf(byId.get(id), name)}, h('span', null, `${byId.get(id).name}.`), name);
  /** @type {[string, (column: any) => unknown][]} */
  const possible = [
    ['Name', (column) => [
      h('a.name', {href: pageOf(node, column.name), title: 'Follow this column', 'aria-current': column === chosen}, column.name),
      grain.has(column.name.toLowerCase()) && h('span.mark', null, 'grain')]],
    ['Type', (column) => column.type && h('code', null, column.type)],
    ['Description', (column) => column.description],
    ['Additivity', additivity],
    ['Comes from', (column) => (column.from.length > 0 || column.guessed) && [
      column.from.map(origin),
      column.guessed && h('span.mark.guess', {title: 'Its SQL is not fully understood, so these are the columns that it may come from'}, 'best effort')]],
  ];
  const cells = possible.filter(([, cell]) => node.columns.some(cell));
  return card('Columns', h('span.muted', null, number(node.columns.length)), node.columns.length > 0 ?
    table(cells.map(([heading]) => heading), node.columns.map((column) => cells.map(([, cell]) => cell(column)))) :
    muted('They are known once it is built.'));
}

function testsCard(node) {
  const rows = node.tests.map((test) => [
    [h('code', null, test.name), test.last?.summary && muted(test.last.summary)],
    test.severity,
    test.last ? badge(test.last.status) : h('span.muted', null, 'no result'),
    test.tested_at && moment(test.tested_at),
  ]);
  return card('Tests', null, rows.length > 0 ?
    table(['Test', 'Severity', 'Last result', 'When'], rows) : muted('It has no tests.'));
}

const SYNTAX = {
  sql: /(?<comment>--.*)|(?<text>'[^']*')|(?<tag>\{\{.*?\}\})|"[^"]*"|\b(?<word>select|from|where|group by|order by|having|with|as|left|join|on|using|and|or|not|case|when|then|else|end|union|all|distinct|over|cast|null|is|in)\b/gi,
  yaml: /(?<comment>(?<!\S)#.*)|(?<tag>\{\{.*?\}\})|(?<word>\b\w[\w.]*(?=:\s))/g,
};

function highlighted(text, syntax) {
  const parts = [];
  let done = 0;
  for (const match of text.matchAll(syntax)) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name]);
    parts.push(text.slice(done, match.index), kind ? h(`span.${kind}`, null, match[0]) : match[0]);
    done = match.index + match[0].length;
  }
  return h('code', null, parts, text.slice(done));
}

function codeCard(node) {
  const texts = [...Object.entries(node.files), ...(node.sql ? [['Compiled SQL', node.sql]] : [])];
  const view = h('pre', {tabindex: 0});
  const tabs = texts.map(([name], index) => h('button', {onclick: () => open(index)}, name));
  function open(index) {
    const [name, text] = texts[index];
    tabs.forEach((tab, other) => tab.setAttribute('aria-pressed', other === index));
    view.replaceChildren(highlighted(text, /sql$/i.test(name) ? SYNTAX.sql : SYNTAX.yaml));
  }
  if (texts.length > 0) open(0);
  return card('Code', h('div.controls', null, tabs), view);
}

function downstreamCard(node) {
  const [below, fed] = [reach(node, 'waiters'), reach(node, 'readers')];
  const link = (reader) => fed.has(reader) ? nodeLink(reader) :
    h('span.tested', null, nodeLink(reader), h('span.mark.guess', {title: 'A test reads it, so a failure here holds this back'}, 'through a test'));
  const rows = d3.groups(below.keys(), (reader) => below.get(reader))
    .map(([steps, readers]) => [h('span.steps', null, counted(steps, 'step')), readers.map(link)]);
  return card('Downstream', h('span.muted', null, counted(below.size, 'model')),
    rows.length > 0 ? table(['Distance', 'Models'], rows) : muted('No model reads it.'));
}
