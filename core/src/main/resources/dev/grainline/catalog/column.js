// One column, and all that a change of it would reach.

/** For each model that depends on a column: its columns that are made from it, and how its rows depend on it. */
function dependents(column) {
  const found = new Map();
  const of = (node) => found.get(node) ?? found.set(node, {made: [], chosen: false, through: []}).get(node);
  for (const item of reach(column, 'readers').keys()) {
    if (item.isRows) of(item.node).chosen = true;
    else of(item.node).made.push(item);
  }
  // Other rows in a model are other rows for each of its readers.
  const changed = new Set([...found.keys()].filter((node) => found.get(node).chosen));
  for (const node of changed) {
    for (const reader of node.readers) {
      of(reader).through.push(node);
      changed.add(reader);
    }
  }
  return d3.sort(found, ([node]) => node.order);
}

function dependentsCard(column) {
  const rows = dependents(column).map(([node, {made, chosen, through}]) => [
    nodeLink(node),
    made.map(columnLink),
    chosen ? 'filtered, joined, grouped, ordered, timed or deleted by it' :
      through.length > 0 && `follow those of ${through.map(({name}) => name).join(', ')}`,
  ]);
  return card(`What depends on ${column.name}`, h('span.muted', null, counted(rows.length, 'model')), rows.length > 0 ?
    h('div.dependents', null, table(['Model', 'Columns made from it', 'Rows'], rows)) :
    muted('No model computes a value from it, or chooses rows by it.'));
}

/** The column that the address names, or a notice that there is none. */
function columnCard(node, name, column) {
  if (!column) {
    return h('p.notice.gone', {role: 'status'}, `${node.name} has no column "${name}". It may have been renamed or removed. This is the whole table.`);
  }
  const tests = node.tests.filter((test) => test.column?.toLowerCase() === column.name.toLowerCase());
  return card(`Column ${column.name}`, h('a', {href: pageOf(node)}, 'Whole table'),
    column.description && h('p.description', null, column.description),
    factList([
      ['Type', column.type && h('code', null, column.type)],
      ['Additivity', additivity(column)],
      ['Tests', tests.map((test) => test.name).join(', ')],
    ]));
}

function additivity({additivity: text}) {
  const isUnknown = /^Unknown: |Is not proved/.test(text);
  return text && [isUnknown && h('span.mark.guess', null, 'unknown'), ` ${text.replace(/^Unknown: i/, 'I')}`];
}
