/** Marks each line with the gravest verdict among its checks. */
import * as vscode from "vscode";
import { Server } from "./server";

const gravestFirst = ["violated", "unknown", "conditional", "proved"] as const;

function markFor(context: vscode.ExtensionContext, verdict: string): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({
    gutterIconPath: context.asAbsolutePath(`icons/${verdict}.svg`),
    gutterIconSize: "contain",
  });
}

export function showGutterMarks(context: vscode.ExtensionContext, server: Server): vscode.Disposable {
  const marks = gravestFirst.map((verdict) => ({ verdict, type: markFor(context, verdict) }));
  const decorate = (editor: vscode.TextEditor) => {
    const { uri, version } = editor.document;
    const wanted = vscode.workspace.getConfiguration("vouch", uri).get<string>("gutter");
    const verdicts = server.verdictsOf(uri);
    const isShown = verdicts?.version === version && wanted !== "off" && !vscode.debug.activeDebugSession;
    const taken = new Set<number>();
    for (const { verdict, type } of marks) {
      const checks = isShown && (verdict !== "proved" || wanted === "all") ? verdicts.checks : [];
      const lines = checks
        .filter((check) => check.verdict === verdict)
        .map((check) => check.range.start.line)
        .filter((line) => !taken.has(line) && taken.add(line));
      editor.setDecorations(type, lines.map((line) => new vscode.Range(line, 0, line, 0)));
    }
  };
  const update = () => vscode.window.visibleTextEditors.forEach(decorate);
  return vscode.Disposable.from(
    ...marks.map((mark) => mark.type),
    server.onDidChange(update),
    vscode.window.onDidChangeVisibleTextEditors(update),
    vscode.workspace.onDidChangeTextDocument(update),
    vscode.workspace.onDidChangeConfiguration(update),
    vscode.debug.onDidChangeActiveDebugSession(update),
  );
}
