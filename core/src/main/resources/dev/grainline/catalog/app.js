// The frame of the site: search, the list of sources and models, the overview, and routing.

const MOST_RESULTS = 100;

/** A project with more sources and models than this opens on its folders. */
const MOST_AT_FIRST = 150;

const main = h('main', {tabindex: -1});
const list = h('nav', {'aria-label': 'Sources and models'});
const search = h('input', {type: 'search', placeholder: 'Search  ( / )', 'aria-label': 'Search', oninput: fillList});
const browse = h('button.browse', {'aria-expanded': 'false', onclick: () => unfold(browse.ariaExpanded === 'false')}, 'Browse');
let current;

function scopes() {
  const members = new Map();
  for (const node of nodes) {
    const own = [`folder:${node.folder}`, `folder:${node.part}`, node.owner && `owner:${node.owner}`, ...node.tags.map((tag) => `tag:${tag}`)];
    for (const scope of new Set(own.filter(Boolean))) {
      if (!members.has(scope)) members.set(scope, []);
      members.get(scope).push(node);
    }
  }
  return members;
}

function graphCard(asked) {
  const groups = scopes();
  const byFolder = folders();
  const options = [['all', 'Everything'], ['folders', 'Folders'],
    ...[...groups.keys()].sort(byName).map((name) => [name, name.replace(':', ': ')])];
  const scope = options.some(([name]) => name === asked) ? asked :
    nodes.length > MOST_AT_FIRST && byFolder.length > 2 ? 'folders' : 'all';
  const chosen = groups.get(scope);
  const shown = chosen ? [...new Set(chosen.flatMap((node) => [node, ...node.inputs]))] :
    scope === 'folders' ? byFolder : nodes;
  const drawn = graph(shown);
  const notes = [
    chosen && `${number(chosen.length)} in ${scope}, with their direct inputs.`,
    scope === 'folders' && 'Click a folder to open it.',
    drawn.querySelector('.back') && 'Along a dotted line, the folder on the left reads the one on the right.',
    shown.length > MOST_READ ? 'Zoom in to read names, or search for a model.' :
      shown.length > COMFORTABLE && 'Drag to move around.',
  ].filter(Boolean);
  return card('Lineage', choice('What to show', options, scope, (name) => { location.hash = route('lineage', name); }),
    drawn, notes.length > 0 && muted(notes.join(' ')));
}

function overview(scope) {
  const models = nodes.filter((node) => node.kind !== 'source');
  const tests = nodes.flatMap((node) => node.tests);
  const passed = tests.filter((test) => test.last?.status === 'passed').length;
  const figure = (value, text) => h('div', null, h('strong', null, number(value)), text);
  return [
    h('div.title', null, h('h1', null, project.project)),
    muted(`${project.target} (${project.engine}) · ${project.time_zone} · as of ${moment(project.written_at)}`),
    attentionCard(),
    h('div.figures', null,
      figure(models.length, 'models'),
      figure(nodes.length - models.length, 'sources'),
      !project.notice && figure(models.filter((node) => node.state === 'done').length, 'models up to date'),
      project.notice ? figure(tests.length, 'tests') : figure(passed, `of ${number(tests.length)} tests passed`)),
    graphCard(scope),
  ];
}

function entry({node, column = '', hint = ''}) {
  return h('a', {href: pageOf(node, column), title: node.name, 'data-id': node.id},
    dot(node.state), h('span', null, node.name.split(/(?<=_)/).flatMap((word) => [word, h('wbr')]), hint && h('small', null, hint)));
}

/** On a narrow screen, the list is folded away until it is asked for. */
function unfold(isOpen) {
  browse.ariaExpanded = String(isOpen);
  list.classList.toggle('unfolded', isOpen);
}

function fillList() {
  if (search.value.trim()) {
    const found = findAll(search.value);
    const cut = found.length > MOST_RESULTS ? `; the first ${MOST_RESULTS}` : '';
    list.replaceChildren(muted(counted(found.length, 'result') + cut), ...found.slice(0, MOST_RESULTS).map(entry));
  } else {
    const sorted = nodes.toSorted((a, b) => byName(a.part, b.part) || byName(a.name, b.name));
    list.replaceChildren(...d3.groups(sorted, (node) => node.part)
      .map(([part, members]) => h('details', {open: nodes.length <= MOST_RESULTS},
        h('summary', null, h('small', null, number(members.length)), part),
        members.map((node) => entry({node})))));
  }
  unfold(Boolean(search.value.trim()));
  markCurrent();
}

function markCurrent() {
  for (const link of list.querySelectorAll('a')) {
    const isCurrent = link.dataset.id === current?.id;
    link.classList.toggle('current', isCurrent);
    if (isCurrent) link.closest('details')?.setAttribute('open', '');
  }
}

function addressed() {
  try {
    return location.hash.split('/').slice(1).map(decodeURIComponent);
  } catch {
    return ['node', location.hash];
  }
}

function render() {
  const [view, id, column] = addressed();
  const choosing = main.querySelector('select:focus')?.ariaLabel;
  const hadFocus = main.contains(document.activeElement);
  current = view === 'node' ? byId.get(id) : undefined;
  const content = current ? nodePage(current, column) :
    view === 'node' ? [h('h1', null, 'Not in this project'), muted(`There is no ${id}.`)] : overview(id);
  main.replaceChildren(h('article', null, project.notice && h('p.notice', null, project.notice), content));
  unfold(false);
  const again = [...main.querySelectorAll('select')].find((select) => select.ariaLabel === choosing);
  if (again) {
    // The graph takes its height first.
    queueMicrotask(() => again.focus());
  } else {
    main.scrollTop = document.documentElement.scrollTop = 0;
    if (hadFocus) main.focus({preventScroll: true});
  }
  document.title = [current?.name, project.project].filter(Boolean).join(' · ');
  markCurrent();
}

/** The remembered theme, after changing it if one is given. A browser may keep nothing for a file. */
function remembered(theme) {
  try {
    if (theme) localStorage.setItem('grainline.theme', theme);
    return localStorage.getItem('grainline.theme');
  } catch {
    return theme;
  }
}

function switchTheme() {
  const {dataset} = document.documentElement;
  dataset.theme = remembered(dataset.theme === 'dark' ? 'light' : 'dark');
}

function onKey(event) {
  const links = [search, ...list.querySelectorAll(':scope > a')];
  const place = links.indexOf(event.target);
  if (event.key === '/' && event.target !== search) search.focus();
  else if (event.key === 'Enter' && place === 0) links[1]?.click();
  else if (event.key === 'ArrowDown' && place >= 0) links[place + 1]?.focus();
  else if (event.key === 'ArrowUp' && place > 0) links[place - 1].focus();
  else return;
  event.preventDefault();
}

document.documentElement.dataset.theme =
  remembered() || (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');
document.body.append(
  h('a.skip', {href: '#', onclick: (event) => { event.preventDefault(); main.focus(); }}, 'Skip to the content'),
  h('aside', null,
    h('header', null,
      h('a', {href: route()}, h('small', null, 'Grainline'), project.project),
      browse,
      h('button.theme', {'aria-label': 'Switch between light and dark', title: 'Light or dark', onclick: switchTheme}, '◐')),
    search, list),
  main);
addEventListener('hashchange', render);
addEventListener('keydown', onKey);
list.addEventListener('click', (event) => event.target.closest('a') && unfold(false));
fillList();
render();
