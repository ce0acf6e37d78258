// Puts the extension and its libraries into one file, with their licences beside it.
import {build} from 'esbuild';
import {readdirSync, readFileSync, writeFileSync} from 'node:fs';

const {metafile} = await build({
  entryPoints: ['extension.mjs'],
  outfile: 'target/extension.js',
  bundle: true,
  platform: 'node',
  external: ['vscode'],
  metafile: true,
});
const folders = Object.keys(metafile.inputs).flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
const notices = [...new Set(folders)].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /^licen[cs]e/i.test(name))
    .map((name) => `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(`${folder}/${name}`, 'utf8')}`));
writeFileSync('target/NOTICE.txt', notices.join('\n\n'));
