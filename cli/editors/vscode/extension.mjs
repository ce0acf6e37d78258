import * as vscode from 'vscode';
import {LanguageClient} from 'vscode-languageclient/node.js';

/** @type {LanguageClient | undefined} */
let client;

async function restart() {
  await deactivate();
  const settings = vscode.workspace.getConfiguration('grainline');
  const command = settings.get('path', 'grainline');
  const target = settings.get('target', '');
  // On Windows the command is a batch file, which only a shell can start.
  const shell = process.platform === 'win32';
  const quoted = (/** @type {string} */ word) => (shell ? `"${word}"` : word);
  client = new LanguageClient(
    'grainline',
    'Grainline',
    {command: quoted(command), args: ['lsp', ...(target ? ['--target', quoted(target)] : [])], options: {shell}},
    {documentSelector: [{scheme: 'file', pattern: '**/*.{sql,yml,yaml}'}]},
  );
  await client.start().catch(() =>
    vscode.window.showErrorMessage(`"${command} lsp" did not start. Install Grainline, or set grainline.path.`));
}

/** @param {vscode.ExtensionContext} context */
export async function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand('grainline.restart', restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('grainline') && restart()),
  );
  await restart();
}

export async function deactivate() {
  if (client?.isRunning()) await client.stop();
}
