/** The connection to `vouch lsp`, and the latest verdicts that it has sent for each file. */
import { execFile } from "node:child_process";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { LanguageClient, State, StaticFeature } from "vscode-languageclient/node";
import { ExplainedCheck, Verdicts, explainRequest, verdictsNotification } from "./protocol";

export function vouchCommand(): string {
  const command = vscode.workspace.getConfiguration("vouch").get<string>("path") || "vouch";
  const root = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? ".";
  return command.includes("/") ? path.resolve(root, command) : command;
}

export function isVerifiable(document: vscode.TextDocument): boolean {
  return document.languageId === "c" && document.uri.scheme === "file";
}

const extensions: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { vouchVerdicts: true, vouchDebugCommand: "vouch.debug" };
  },
  initialize() {},
  getState: () => ({ kind: "static" }),
  clear() {},
};

/** The language client's own message for a missing command does not say what to do. */
async function isRunnable(command: string): Promise<boolean> {
  try {
    await promisify(execFile)(command, ["--version"]);
    return true;
  } catch {
    const message = `Vouch cannot run '${command}'. Install it, or set its path.`;
    void vscode.window
      .showErrorMessage(message, "Set Path")
      .then((choice) => choice && vscode.commands.executeCommand("workbench.action.openSettings", "vouch.path"));
    return false;
  }
}

export class Server {
  private client?: LanguageClient;
  private restarted = Promise.resolve();
  private readonly log = vscode.window.createOutputChannel("Vouch", { log: true });
  private readonly verdicts = new Map<string, Verdicts>();
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when any file's verdicts change, and when the server starts or stops. */
  readonly onDidChange = this.changed.event;

  get isRunning(): boolean {
    return this.client?.isRunning() ?? false;
  }

  verdictsOf(uri: vscode.Uri): Verdicts | undefined {
    return this.verdicts.get(uri.toString());
  }

  forget(uri: vscode.Uri): void {
    this.verdicts.delete(uri.toString());
  }

  /** Restarts take turns, so that two servers never run at once. */
  restart(): Promise<void> {
    const renew = async () => {
      await this.stop();
      await this.start();
    };
    this.restarted = this.restarted.then(renew).catch((error: Error) => this.log.error(error));
    return this.restarted;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.needsStop()) await client.dispose();
  }

  async execute(command: string, ...values: unknown[]): Promise<void> {
    await this.running().sendRequest("workspace/executeCommand", { command, arguments: values });
  }

  async explain(uri: vscode.Uri, line: number, token: vscode.CancellationToken): Promise<ExplainedCheck[]> {
    const place = { textDocument: { uri: uri.toString() }, position: { line, character: 0 } };
    return (await this.running().sendRequest(explainRequest, place, token)).checks;
  }

  private running(): LanguageClient {
    if (!this.client?.isRunning()) throw new Error("Vouch is not running. Check the setting vouch.path.");
    return this.client;
  }

  private async start(): Promise<void> {
    const command = vouchCommand();
    if (!(await isRunnable(command))) return;
    const options = { documentSelector: [{ scheme: "file", language: "c" }], outputChannel: this.log };
    const executor = vscode.workspace.getConfiguration("vouch").get<string>("executor");
    const args = executor ? ["lsp", `--executor=${executor}`] : ["lsp"];
    const client = new LanguageClient("vouch", "Vouch", { command, args }, options);
    client.registerFeature(extensions);
    client.onNotification(verdictsNotification, (verdicts) => {
      this.verdicts.set(vscode.Uri.parse(verdicts.uri).toString(), verdicts);
      this.changed.fire();
    });
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) this.verdicts.clear();
      this.changed.fire();
    });
    this.client = client;
    await client.start();
  }
}
