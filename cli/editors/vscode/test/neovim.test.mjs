import {execFileSync} from 'node:child_process';
import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {test} from 'node:test';
import {newProject} from './project.mjs';

test('Neovim marks, fixes, completes, follows and renames', (t) => {
  const {home, project} = newProject(t);
  const env = {...process.env, XDG_CONFIG_HOME: resolve('..'), XDG_STATE_HOME: home, XDG_CACHE_HOME: home};
  execFileSync('nvim', ['--headless', '-n', '-l', resolve('test/neovim.lua')], {cwd: project, env, timeout: 90_000});
  assert.equal(readFileSync(join(project, 'models/top.sql'), 'utf8'), 'select d.takings\nfrom {{ref.by_day}} d\n');
  assert.match(readFileSync(join(project, 'models/by_day.yml'), 'utf8'), /^renamed_from: daily_revenue$/m);
  execFileSync('grainline', ['compile'], {cwd: project, stdio: 'ignore'});
});
