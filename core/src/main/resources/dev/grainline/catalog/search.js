// Finds sources, models and columns with MiniSearch, by any of the words that were typed.

const FILLERS = new Set('a an and by each for in of on per the to with'.split(' '));
const PERIODS = new Map([['hourly', 'hour'], ['daily', 'day'], ['weekly', 'week'], ['monthly', 'month'], ['yearly', 'year']]);

const wordsOf = (text) => text.split(/[^\p{L}\p{N}]+/u).filter(Boolean);

/** "Cities" finds "city", and "per day" finds "daily". */
function stem(written) {
  const word = written.toLowerCase();
  return FILLERS.has(word) ? undefined : PERIODS.get(word) ?? word.replace(/(?<=..)ies$/, 'y').replace(/(?<=..[^su])s$/, '');
}

const stemsOf = (text) => wordsOf(text ?? '').map(stem).filter(Boolean);

const SEARCHED = {
  name: {boost: 6, text: (node) => node.name},
  grain: {boost: 2, text: (node) => [...node.grain ?? [], node.partition].join(' ')},
  columns: {boost: 2, text: (node) => node.columns.map(({name}) => name).join(' ')},
  description: {boost: 1, text: (node) => node.description},
  notes: {boost: 0.5, text: (node) => node.columns.map(({description}) => description).join(' ')},
  labels: {boost: 1, text: (node) => [node.owner, node.kind, ...node.tags].join(' ')},
};

let searchIndex;

/** It is made at the first search, so that a large site opens quickly. */
function indexed() {
  if (!searchIndex) {
    searchIndex = new MiniSearch({
      fields: Object.keys(SEARCHED),
      extractField: (node, field) => field === 'id' ? node.id : SEARCHED[field].text(node),
      tokenize: wordsOf,
      processTerm: stem,
      searchOptions: {
        boost: Object.fromEntries(Object.entries(SEARCHED).map(([field, {boost}]) => [field, boost])),
        prefix: true,
        fuzzy: (term) => term.length > 4 && 0.25,
      },
    });
    searchIndex.addAll(nodes);
  }
  return searchIndex;
}

/** Why a node was found, where its name does not show that. */
function explained(node, terms) {
  const inName = stemsOf(node.name);
  const rest = terms.filter((term) => !inName.includes(term));
  const hits = (text) => stemsOf(text).filter((word) => rest.includes(word)).length;
  const column = d3.greatest(node.columns, ({name, description}) => 2 * hits(name) + Math.min(1, hits(description)) - name.length / 1000);
  if (column && hits(column.name) + hits(column.description) > 0) return {node, column: column.name, hint: `column ${column.name}`};
  return {node, hint: [node.owner, node.kind, ...node.tags, node.description].find(hits)};
}

/** Best first: a whole name, as in "bookings.amount"; then by how many words match, and how well; then parts of names. */
function findAll(query) {
  const typed = query.trim().toLowerCase();
  const [table, column] = typed.replace(/^(ref|source)\./, '').split('.');
  const exact = nodes.filter((node) => node.name.toLowerCase() === table).map((node) => {
    const named = column && d3.least(node.columns.filter(({name}) => name.toLowerCase().startsWith(column)), ({name}) => name.length);
    return {node, column: named?.name, hint: named && `column ${named.name}`};
  });
  const ranked = indexed().search(typed).map(({id, terms}) => explained(byId.get(id), terms));
  const inside = nodes.filter((node) => node.name.toLowerCase().includes(typed)).map((node) => ({node}));
  return d3.groups([...exact, ...ranked, ...inside], ({node}) => node).map(([, [best]]) => best);
}
