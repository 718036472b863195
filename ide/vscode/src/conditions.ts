/** The view of the verification conditions. While it is visible, it follows the cursor to each line with a check. */
import * as vscode from "vscode";
import { Row, checkRows } from "./explanation";
import { Server } from "./server";

const viewId = "vouch.conditions";
const invitation = "Put the cursor on a line with a verdict mark.";
const pauseMilliseconds = 250;

export class ConditionsView implements vscode.TreeDataProvider<Row> {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView(viewId, { treeDataProvider: this, showCollapseAll: true });
  private readonly listeners: vscode.Disposable;
  private rows: Row[] = [];
  private subject?: { document: vscode.TextDocument; version: number; checks: string; line: number };
  private timer?: NodeJS.Timeout;
  private request?: vscode.CancellationTokenSource;

  constructor(private readonly server: Server) {
    const schedule = () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.follow(), pauseMilliseconds);
    };
    this.show([], invitation);
    this.listeners = vscode.Disposable.from(
      server.onDidChange(schedule),
      this.view.onDidChangeVisibility(schedule),
      vscode.window.onDidChangeActiveTextEditor(schedule),
      // A click on a row moves the cursor too, and must not replace the rows.
      vscode.window.onDidChangeTextEditorSelection(({ kind }) => {
        if (kind === vscode.TextEditorSelectionChangeKind.Keyboard || kind === vscode.TextEditorSelectionChangeKind.Mouse)
          schedule();
      }),
    );
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listeners.dispose();
    this.view.dispose();
  }

  async reveal(): Promise<void> {
    await vscode.commands.executeCommand(`${viewId}.focus`, { preserveFocus: true });
    await this.follow();
  }

  getChildren(row?: Row): Row[] {
    return row ? (row.children ?? []) : this.rows;
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const item = new vscode.TreeItem(row.label, row.children?.length ? (row.isFolded ? Collapsed : Expanded) : None);
    item.description = row.description;
    item.tooltip = `${row.label}\n${row.description ?? ""}`.trim();
    if (row.icon) {
      const [name, colour] = row.icon;
      item.iconPath = new vscode.ThemeIcon(name, colour ? new vscode.ThemeColor(colour) : undefined);
    }
    if (row.line && this.subject) {
      const options = { selection: new vscode.Range(row.line - 1, 0, row.line - 1, 0), preserveFocus: true };
      item.command = { command: "vscode.open", title: "Show Line", arguments: [this.subject.document.uri, options] };
    }
    return item;
  }

  private show(rows: Row[], message?: string): void {
    this.rows = rows;
    this.view.message = message;
    this.view.description = this.subject && `line ${this.subject.line + 1}`;
    this.changed.fire();
  }

  /** A changed header or setting starts a run, although the text is the same. */
  private isOutdated(): boolean {
    if (!this.subject) return false;
    const { document, version, checks } = this.subject;
    return version !== document.version || checks !== this.checksOf(document);
  }

  private checksOf(document: vscode.TextDocument): string {
    return JSON.stringify(this.server.verdictsOf(document.uri)?.checks ?? []);
  }

  private async follow(): Promise<void> {
    if (this.isOutdated()) {
      this.request?.cancel();
      this.subject = undefined;
      this.show([], invitation);
    }
    const editor = vscode.window.activeTextEditor;
    if (!editor || !this.view.visible) return;
    const { document } = editor;
    const { line } = editor.selection.active;
    const verdicts = this.server.verdictsOf(document.uri);
    const isSettled = verdicts?.version === document.version && verdicts.state !== "running";
    const isShown = this.subject?.document === document && this.subject.line === line;
    if (isSettled && !isShown && verdicts.checks.some((check) => check.range.start.line === line))
      await this.explain(document, line);
  }

  private async explain(document: vscode.TextDocument, line: number): Promise<void> {
    this.request?.cancel();
    const { token } = (this.request = new vscode.CancellationTokenSource());
    this.subject = { document, version: document.version, checks: this.checksOf(document), line };
    this.show([]);
    try {
      const checks = await vscode.window.withProgress({ location: { viewId } }, () =>
        this.server.explain(document.uri, line, token),
      );
      if (!token.isCancellationRequested) this.show(checkRows(checks), checks.length ? undefined : invitation);
    } catch (error) {
      if (!token.isCancellationRequested) this.show([], (error as Error).message);
    }
  }
}
