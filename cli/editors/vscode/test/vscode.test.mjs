import {execFileSync, spawn} from 'node:child_process';
import {mkdirSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {createInterface} from 'node:readline';
import {test} from 'node:test';
import puppeteer from 'puppeteer-core';
import {newProject} from './project.mjs';

const which = (/** @type {string} */ name) => execFileSync('which', [name], {encoding: 'utf8'}).trim();

test('the extension marks a mistake and completes a column, in code-server', {timeout: 300_000}, async (t) => {
  const {home, project} = newProject(t);
  // With no gallery and no built-in extensions, it has no other host to call.
  const env = {...process.env, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, EXTENSIONS_GALLERY: '{}'};
  const folders = ['--extensions-dir', join(home, 'own'), '--builtin-extensions-dir', join(home, 'none')];
  const settings = {'grainline.path': which('grainline'), 'telemetry.telemetryLevel': 'off', 'chat.disableAIFeatures': true};
  for (const folder of ['none', 'code-server/Machine']) mkdirSync(join(home, folder), {recursive: true});
  writeFileSync(join(home, 'code-server/Machine/settings.json'), JSON.stringify(settings));
  execFileSync('code-server', [...folders, '--install-extension', 'target/grainline.vsix'], {env});
  const quiet = ['--disable-telemetry', '--disable-update-check', '--disable-workspace-trust'];
  const server = spawn('code-server', [...folders, '--bind-addr', '127.0.0.1:0', '--auth', 'none', ...quiet], {env, detached: true});
  const browser = await puppeteer.launch({
    executablePath: which('chromium'),
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])],
    defaultViewport: {width: 1200, height: 700},
  });
  try {
    let address;
    for await (const line of createInterface(server.stdout)) {
      if ((address = line.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0])) break;
    }
    server.stdout.resume();
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    await page.goto(`${address}/?${new URLSearchParams({folder: project})}`);
    for (const name of ['models', 'top.sql']) await page.locator(`.explorer-folders-view [role=treeitem][aria-label^="${name}"]`).click();
    await page.waitForSelector('.squiggly-error');
    await page.click('.editor-instance .view-line');
    await page.keyboard.press('End');
    await page.keyboard.type('e, d.');
    await page.waitForSelector('.suggest-widget .monaco-list-row[aria-label^="ds"]');
    await page.keyboard.type('ds');
    await page.waitForSelector('.squiggly-error', {hidden: true});
  } finally {
    await browser.close();
    if (server.pid) process.kill(-server.pid);
  }
});
