import {execFileSync} from 'node:child_process';
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';

/**
 * A folder that goes after the test, with the project that `init` makes in it.
 *
 * @param {import('node:test').TestContext} test
 */
export function newProject(test) {
  const home = mkdtempSync(join(tmpdir(), 'grainline-'));
  test.after(() => rmSync(home, {recursive: true, force: true, maxRetries: 5}));
  const project = join(home, 'shop');
  execFileSync('grainline', ['init', project], {stdio: 'ignore'});
  writeFileSync(join(project, 'models/top.sql'), 'select d.revenu\nfrom {{ref.daily_revenue}} d\n');
  return {home, project};
}
