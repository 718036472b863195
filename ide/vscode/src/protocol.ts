/** The server's own messages. docs/language-server.md and docs/explain.md describe them. */
import { NotificationType, Range, RequestType, TextDocumentPositionParams } from "vscode-languageclient/node";

export type Verdict = "violated" | "unknown" | "conditional" | "proved" | "not analysed";

export interface Check {
  range: Range;
  verdict: Verdict;
  function: string;
  message: string;
}

export interface Verdicts {
  uri: string;
  version: number;
  state: "idle" | "running" | "done" | "cancelled" | "failed";
  message: string;
  counts?: Partial<Record<Verdict, number>>;
  checks: Check[];
}

export interface Given {
  text: string;
  origin: string;
  line?: number;
  needed?: boolean;
}

export interface Condition {
  why: string;
  line?: number;
  status: "proved" | "failed" | "open" | "elsewhere";
  goal: string;
  givens?: Given[];
  omitted?: number;
  contradictory?: boolean;
  notes?: string[];
  values?: { name: string; value: string }[];
  occurrence?: string;
}

export interface Step {
  rule: string;
  text?: string;
  line?: number;
  sequent?: string;
  condition?: number;
  children?: Step[];
}

export interface ExplainedCheck {
  line: number;
  subject: string;
  verdict: Verdict;
  message: string;
  limit?: string;
  conditions?: Condition[];
  suggestion?: { clause: string; line: number };
  derivation?: Step[];
}

export const verdictsNotification = new NotificationType<Verdicts>("vouch/verdicts");
export const explainRequest = new RequestType<TextDocumentPositionParams, { checks: ExplainedCheck[] }, void>(
  "vouch/explain",
);
