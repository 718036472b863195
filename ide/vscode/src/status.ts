/** The status item: the state and the counts of the file in the active editor. */
import * as vscode from "vscode";
import { Verdicts } from "./protocol";
import { Server, isVerifiable } from "./server";

interface Look {
  text: string;
  command: string;
  action: string;
}

function lookOf(verdicts: Verdicts | undefined): Look {
  const verify = { command: "vouch.verifyFile", action: "verify" };
  const showProblems = { command: "workbench.actions.view.problems", action: "see the problems" };
  if (!verdicts || verdicts.state === "idle") return { text: "$(shield) Vouch: not verified", ...verify };
  const { state, message, counts } = verdicts;
  if (state === "running") return { text: "$(sync~spin) Vouch: verifying", command: "vouch.cancelRuns", action: "cancel" };
  if (state === "failed") return { text: "$(error) Vouch: not verified", ...showProblems };
  if (state === "cancelled") return { text: "$(circle-slash) Vouch: cancelled", ...verify };
  if (counts?.violated) return { text: `$(warning) Vouch: ${message}`, ...showProblems };
  if (counts?.unknown) return { text: `$(question) Vouch: ${message}`, command: "vouch.deepenFile", action: "verify deeply" };
  return { text: `$(shield) Vouch: ${message}`, ...verify };
}

export function showStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("vouch.status", vscode.StatusBarAlignment.Left);
  item.name = "Vouch";
  const update = () => {
    const document = vscode.window.activeTextEditor?.document;
    const verdicts = document && server.verdictsOf(document.uri);
    void vscode.commands.executeCommand("setContext", "vouch.hasViolation", !!verdicts?.counts?.violated);
    if (!document || !isVerifiable(document)) return item.hide();
    const look = server.isRunning
      ? lookOf(verdicts)
      : { text: "$(debug-disconnect) Vouch: not running", command: "vouch.restart", action: "start it" };
    item.text = look.text;
    item.command = look.command;
    item.tooltip = `${verdicts?.message ?? ""}\nClick to ${look.action}.`.trim();
    item.show();
  };
  update();
  return vscode.Disposable.from(item, server.onDidChange(update), vscode.window.onDidChangeActiveTextEditor(update));
}
