// What needs attention, and why.

/** The first page lists this many, until it is asked for the rest. */
const MOST_LISTED = 25;

const findings = (node) => node.tests.filter((test) => test.last && test.last.status !== 'passed');
const isLate = (node) => node.kind === 'source' && node.freshness && node.freshness !== 'within its limits';

/** What is wrong with a source or a model itself. */
function ownReasons(node) {
  const tests = findings(node).map((test) => test.last.summary);
  return [...new Set([node.failure, ...tests, isLate(node) && node.freshness].filter(Boolean))];
}

/** A paragraph for each thing that is wrong with it, and for each failure that holds it back. */
function why(node) {
  const held = (node.held_by ?? []).map(({id, from}) => {
    const cause = byId.get(id);
    return h('p', null, from ? `From ${from}, it waits for ` : 'It waits for ', nodeLink(cause), h('span.muted', null, cause.failure));
  });
  const reasons = [...ownReasons(node).map((text) => h('p.reason', null, text)), ...held];
  if (reasons.length > 0) return reasons;
  return node.state === 'stale' ? [h('p', null, 'An input or its definition has changed, and the next run rebuilds it.')] : [];
}

/** A warning leaves a model up to date, and still needs a look. */
const standing = (node) => ['failed', 'held', 'stale'].includes(node.state) ? node.state :
  findings(node).some((test) => test.last.status === 'failed') ? 'failed' : 'warned';

function attentionCard() {
  const order = ['failed', 'held', 'warned', 'stale'];
  const ailing = d3.sort(nodes.filter((node) => why(node).length > 0), (node) => order.indexOf(standing(node)));
  if (ailing.length === 0) return undefined;
  const listed = (some) => table(['Name', 'State', 'Owner', 'Why'],
    some.map((node) => [nodeLink(node), badge(standing(node)), node.owner, why(node)]));
  const showAll = () => {
    holder.replaceChildren(listed(ailing));
    holder.querySelectorAll('td:first-child a')[MOST_LISTED].focus();
  };
  const holder = h('div.attention', null, listed(ailing.slice(0, MOST_LISTED)),
    ailing.length > MOST_LISTED && h('button.plain', {onclick: showAll}, `Show all ${number(ailing.length)}`));
  const totals = d3.rollups(ailing, (own) => own.length, standing).map(([state, count]) => `${number(count)} ${stateName(state)}`);
  return card('Needs attention', h('span.muted', null, totals.join(' · ')), holder);
}

function troubleCard(node) {
  const held = nodes.filter((other) => other.held_by?.some(({id}) => id === node.id));
  return why(node).length > 0 && card('Why', badge(standing(node)), h('div.attention', null, why(node),
    held.length > 0 && h('p', null, `It holds back ${counted(held.length, 'model')}: `, held.map(nodeLink))));
}
