/** Puts the parts together, and gives them their commands. */
import * as vscode from "vscode";
import { ConditionsView } from "./conditions";
import { debugViolation, registerDebugger, startDebugging } from "./debugger";
import { showGutterMarks } from "./gutter";
import { Server, isVerifiable } from "./server";
import { showStatus } from "./status";

let running: Server | undefined;

function activeDocument(): vscode.TextDocument {
  const document = vscode.window.activeTextEditor?.document;
  if (!document || !isVerifiable(document)) throw new Error("Open a C file first.");
  return document;
}

async function withWitness(use: (document: vscode.TextDocument, witness: string) => Promise<void>): Promise<void> {
  const document = activeDocument();
  const filters = { Witnesses: ["graphml", "yml", "yaml"] };
  const [witness] = (await vscode.window.showOpenDialog({ title: "Choose a witness", filters })) ?? [];
  if (witness && (!document.isDirty || (await document.save()))) await use(document, witness.fsPath);
}

/** A code action passes a URI as text and a position. Menus pass nothing of use. */
async function debug(server: Server, uri?: unknown, position?: { line: number }): Promise<void> {
  if (typeof uri === "string")
    return debugViolation(server, await vscode.workspace.openTextDocument(vscode.Uri.parse(uri)), position?.line);
  return debugViolation(server, activeDocument(), vscode.window.activeTextEditor?.selection.active.line);
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = (running = new Server());
  const conditions = new ConditionsView(server);
  // The server's commands take a URI and are registered by the language client, hence the other names.
  const commands = {
    verifyFile: () => server.execute("vouch.verify", activeDocument().uri.toString()),
    deepenFile: () => server.execute("vouch.deepen", activeDocument().uri.toString()),
    cancelRuns: () => server.execute("vouch.cancel"),
    showConditions: () => conditions.reveal(),
    debug: debug.bind(undefined, server),
    debugWitness: () => withWitness((document, witness) => startDebugging(document, { witness })),
    chooseWitness: () =>
      withWitness((document, witness) => server.execute("vouch.validateWitness", document.uri.toString(), witness)),
    restart: () => server.restart(),
  };
  context.subscriptions.push(
    conditions,
    showStatus(server),
    showGutterMarks(context, server),
    registerDebugger(),
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`vouch.${name}`, run)),
    vscode.workspace.onDidCloseTextDocument((document) => server.forget(document.uri)),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (["vouch.path", "vouch.executor"].some((key) => event.affectsConfiguration(key))) await server.restart();
    }),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
