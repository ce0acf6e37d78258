import assert from 'node:assert/strict';
import {spawn} from 'node:child_process';
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {test} from 'node:test';
import {pathToFileURL} from 'node:url';
import {createMessageConnection} from 'vscode-jsonrpc/node.js';
import {newProject} from './project.mjs';

/** @typedef {{label: string, documentation?: string | {value: string}}} Item */

test('yaml-language-server works with the schemas that init writes', {timeout: 90_000}, async (t) => {
  const {project} = newProject(t);
  const server = spawn('node', ['node_modules/yaml-language-server/bin/yaml-language-server', '--stdio']);
  t.after(() => server.kill());
  const client = createMessageConnection(server.stdout, server.stdin);
  const schemas = JSON.parse(readFileSync(join(project, '.vscode/settings.json'), 'utf8'))['yaml.schemas'];
  const yaml = {schemas, validate: true, completion: true, schemaStore: {enable: false}, kubernetesCRDStore: {enable: false}};
  const configured = new Promise((done) =>
    client.onRequest('workspace/configuration', (/** @type {{items: {section: string}[]}} */ {items}) => {
      setTimeout(done, 500);
      return items.map(({section}) => (section === 'yaml' ? yaml : {}));
    }));
  client.onRequest(() => null);
  client.listen();
  const rootUri = pathToFileURL(project).href;
  await client.sendRequest('initialize', {processId: null, rootUri, capabilities: {workspace: {configuration: true}}});
  await client.sendNotification('initialized', {});
  await configured;

  /**
   * The problems of a text, and what is offered at its end.
   *
   * @param {string} path
   * @param {string} text
   */
  async function open(path, text) {
    const uri = `${rootUri}/${path}`;
    /** @type {Promise<{message: string}[]>} */
    const problems = new Promise((done) =>
      client.onNotification('textDocument/publishDiagnostics', (found) => found.uri === uri && done(found.diagnostics)));
    await client.sendNotification('textDocument/didOpen', {textDocument: {uri, languageId: 'yaml', version: 1, text}});
    const lines = text.split('\n');
    const position = {line: lines.length - 1, character: lines.at(-1)?.length};
    /** @type {{items: Item[]}} */
    const {items} = await client.sendRequest('textDocument/completion', {textDocument: {uri}, position});
    return {items, labels: items.map((item) => item.label), problems: (await problems).map((each) => each.message)};
  }

  const types = await open('grainline.yml', 'name: shop\ntargets:\n  prod:\n    type: ');
  for (const type of ['duckdb', 'postgres', 'trino']) assert.ok(types.labels.includes(type), `${type} in ${types.labels}`);
  const keys = await open('grainline.yaml', 'name: shop\ntargets:\n  prod:\n    type: trino\n    ');
  assert.ok(keys.labels.includes('catalog') && !keys.labels.includes('path'), `${keys.labels}`);

  for (const [word, text] of Object.entries({
    sum: 'materialization: rollup\ncolumns:\n  n:\n    agg: ',
    week: 'materialization: incremental\npartition: ',
    changes: 'materialization: scd2\nfeed: ',
  })) {
    const offered = (await open(`models/${word}.yml`, text)).items.filter((item) => item.label !== 'null');
    assert.ok(offered.some((item) => item.label === word), word);
    const meanings = new Set(offered.map((item) => item.documentation && JSON.stringify(item.documentation)).filter(Boolean));
    assert.equal(meanings.size, offered.length, `each value beside ${word} has a description of its own`);
  }

  for (const path of ['sources/orders.yml', 'models/daily_revenue.yml', 'models/customer_activity.yml']) {
    assert.deepEqual((await open(path, readFileSync(join(project, path), 'utf8'))).problems, []);
  }
  const wrong = await open('models/wrong.yml', 'materialization: table\nsql: select 1\nfeed: full\n');
  assert.match(wrong.problems.join(), /feed/);
});
