// The project's data, and what every view shares. Text reaches the page only as text nodes.

const project = JSON.parse(document.getElementById('data').textContent);
const nodes = project.nodes;
const byId = new Map(nodes.map((node) => [node.id, node]));
const STATES = ['done', 'missing', 'stale', 'failed', 'expired'];

const columnId = (nodeId, name) => `${nodeId}/${name.toLowerCase()}`;
const columns = new Map();

/** A folder with more than this is shown in parts, each of at most half as many. */
const MOST_IN_FOLDER = 100;

const byName = new Intl.Collator('en', {numeric: true}).compare;

/** Names the parts of a large folder: by the word that names begin with, or else by their first and last. */
function divide(folder, members) {
  const size = MOST_IN_FOLDER / 2;
  const prefix = (node) => node.name.match(/^[^_-]+[_-]/)?.[0] ?? '';
  const sorted = members.toSorted((a, b) => byName(a.name, b.name));
  const counts = d3.rollup(sorted, (own) => own.length, prefix);
  for (const [word, own] of d3.group(sorted, (node) => counts.get(prefix(node)) >= size / 5 ? prefix(node) : '')) {
    for (const start of d3.range(0, own.length, size)) {
      const part = own.slice(start, start + size);
      const name = word && own.length <= size ? `${word}*` : `${part[0].name} to ${part.at(-1).name}`;
      part.forEach((node) => { node.part = `${folder}/${name}`; });
    }
  }
}

nodes.forEach((node, order) => {
  const folder = node.file.replace(/\/[^/]*$/, '');
  Object.assign(node, {order, readers: [], waiters: [], folder, part: folder});
  node.inputs = node.depends_on.map((id) => byId.get(id)).filter(Boolean);
  for (const column of node.columns) {
    Object.assign(column, {node, id: columnId(node.id, column.name), order: columns.size, readers: []});
    columns.set(column.id, column);
  }
});
d3.group(nodes, (node) => node.folder).forEach((members, folder) => members.length > MOST_IN_FOLDER && divide(folder, members));

const columnsOf = (pairs) => pairs.map(([id, name]) => columns.get(columnId(id, name))).filter(Boolean);
for (const column of columns.values()) column.inputs = columnsOf(column.from);
for (const node of nodes) {
  // Among columns, this stands for which rows a model has.
  node.choice = {node, name: 'its rows', isRows: true, order: columns.size + node.order, inputs: columnsOf(node.uses ?? []), readers: []};
  // A model waits for what it reads, and for what its tests read.
  new Set([...node.depends_on, ...node.tested_against ?? []]).forEach((id) => byId.get(id)?.waiters.push(node));
}
for (const item of [...nodes, ...columns.values(), ...nodes.map((node) => node.choice)]) {
  item.inputs.forEach((input) => input.readers.push(item));
}

/** An element. Strings among the children become text, and falsy ones are left out. */
function h(tag, attributes, ...children) {
  const [name, ...classes] = tag.split('.');
  const element = document.createElement(name);
  if (classes.length > 0) element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes || {})) {
    if (key.startsWith('on')) element.addEventListener(key.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(key, value);
  }
  for (const child of children.flat(2)) if (child) element.append(child);
  return element;
}

/** What can be reached through 'inputs', 'readers' or 'waiters', with the number of steps to each. */
function reach(start, direction, steps = Infinity) {
  const found = new Map([[start, 0]]);
  for (const [item, distance] of found) {
    if (distance >= steps) break;
    for (const next of item[direction]) if (!found.has(next)) found.set(next, distance + 1);
  }
  found.delete(start);
  return found;
}

const route = (...parts) => '#/' + parts.map(encodeURIComponent).join('/');
const pageOf = (node, column) => route('node', node.id, ...(column ? [column] : []));
const number = d3.format(',');
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
const moment = (instant) => `${instant.slice(0, 10)} ${instant.slice(11, 16)} UTC`;
const stateName = (state) => state === 'held' ? 'held back' : state;
const dot = (state) => h(`i.dot.${state || 'unknown'}`, {title: stateName(state)});
const badge = (state) => h(`span.badge.${state}`, null, dot(state), stateName(state));
const nodeLink = (node) => h('a.chip', {href: pageOf(node)}, dot(node.state), node.name);
const columnLink = ({node, name}) => h('a.origin', {href: pageOf(node, name)}, name);
const muted = (text) => h('p.muted', null, text);
const kindOf = (node) => node.kind + (node.partition ? ` · ${node.partition}` : '');

function card(title, aside, ...content) {
  return h('section.card', null, h('header', null, h('h2', null, title), aside), ...content);
}

function table(headings, rows) {
  const head = h('thead', null, h('tr', null, headings.map((text) => h('th', null, text))));
  const body = rows.map((cells) => h('tr', null, cells.map((cell, index) => h('td', {'data-heading': headings[index]}, cell))));
  return h('div.scroll', null, h('table', null, head, h('tbody', null, body)));
}

function choice(label, options, chosen, onChoose) {
  const onchange = (event) => onChoose(event.target.value);
  return h('select', {'aria-label': label, onchange},
    options.map(([value, text]) => h('option', {value, selected: value === chosen}, text)));
}
