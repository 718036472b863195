/** Starts `vouch dap` with the flags and options under which the editor verified the file. */
import * as path from "node:path";
import * as vscode from "vscode";
import { Check } from "./protocol";
import { Server, isVerifiable, vouchCommand } from "./server";

const basics = { type: "vouch", request: "launch", name: "Counterexample" };

const configurations: vscode.DebugConfigurationProvider = {
  /** Without a launch.json, the configuration is empty. */
  resolveDebugConfiguration(_folder, given) {
    const document = vscode.window.activeTextEditor?.document;
    return !given.type && document && isVerifiable(document) ? { ...basics, program: document.uri.fsPath } : given;
  },

  resolveDebugConfigurationWithSubstitutedVariables(folder, given) {
    if (typeof given.program !== "string") return given;
    const cwd = folder?.uri.fsPath ?? path.dirname(given.program);
    const settings = vscode.workspace.getConfiguration("vouch", vscode.Uri.file(path.resolve(cwd, given.program)));
    return {
      cwd,
      compileCommands: settings.get<unknown>("compileCommands"),
      flags: settings.get<unknown>("flags"),
      options: settings.get<unknown>("options"),
      ...given,
    };
  },
};

export function registerDebugger(): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.debug.registerDebugConfigurationProvider("vouch", configurations),
    vscode.debug.registerDebugAdapterDescriptorFactory("vouch", {
      createDebugAdapterDescriptor: () => new vscode.DebugAdapterExecutable(vouchCommand(), ["dap"]),
    }),
  );
}

/** The adapter reads the file from disk. */
export async function startDebugging(document: vscode.TextDocument, target: { line?: number; witness?: string }) {
  if (document.isDirty && !(await document.save())) return;
  const folder = vscode.workspace.getWorkspaceFolder(document.uri);
  await vscode.debug.startDebugging(folder, { ...basics, program: document.uri.fsPath, ...target });
}

/** Takes the violation on that line, or the file's only one, or else asks. */
export async function debugViolation(server: Server, document: vscode.TextDocument, line?: number): Promise<void> {
  const lineOf = (check: Check) => check.range.start.line;
  const violations = server.verdictsOf(document.uri)?.checks.filter((check) => check.verdict === "violated") ?? [];
  let chosen = violations.find((check) => lineOf(check) === line);
  if (!chosen && violations.length > 1) {
    const items = violations.map((check) => ({
      label: `Line ${lineOf(check) + 1}`,
      description: check.function,
      detail: check.message,
      check,
    }));
    chosen = (await vscode.window.showQuickPick(items, { title: "Debug which violation?" }))?.check;
    if (!chosen) return;
  }
  chosen ??= violations[0];
  await startDebugging(document, { line: chosen && lineOf(chosen) + 1 });
}
