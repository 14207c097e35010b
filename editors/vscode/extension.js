// Starts `rulesdsl lsp`, which does all the work, and starts it again when its path is changed.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;
let latest = Promise.resolve();

async function stop() {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.dispose();
}

async function start(outputChannel) {
  await stop();
  const command = vscode.workspace.getConfiguration("rulesdsl").get("path") || "rulesdsl";
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "rules" }));
  client = new LanguageClient("rulesdsl", { command, args: ["lsp"] }, { documentSelector, outputChannel });
  try {
    await client.start();
  } catch {
    const message = `Could not start "${command} lsp". Install rulesdsl, or give its path.`;
    vscode.window.showErrorMessage(message, "Set the Path").then((chosen) => {
      if (chosen) vscode.commands.executeCommand("workbench.action.openSettings", "rulesdsl.path");
    });
  }
}

exports.activate = (context) => {
  const outputChannel = vscode.window.createOutputChannel("rulesdsl");
  // One start at a time, so that two servers never run at once.
  const restart = () => (latest = latest.catch(() => {}).then(() => start(outputChannel)));
  context.subscriptions.push(
    outputChannel,
    vscode.commands.registerCommand("rulesdsl.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("rulesdsl.path") && restart()),
  );
  return restart();
};

exports.deactivate = () => latest.then(stop);
