/** Debug sessions with `vouch dap`, driven by the protocol's own test client. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { TestContext, test } from "node:test";
import { DebugClient } from "@vscode/debugadapter-testsupport";
import { sample, vouch } from "./paths";

const thread = { threadId: 1 };

/** The client starts `RUNTIME EXECUTABLE`, which here is `vouch dap`. */
async function connect(context: TestContext): Promise<DebugClient> {
  const client = new DebugClient(vouch, "dap", "vouch");
  client.defaultTimeout = 60_000;
  await client.start();
  context.after(() => client.stop());
  return client;
}

async function expectStop(client: DebugClient, motion: Promise<unknown>, reason: string, line: number, head: string) {
  const [, trace] = await Promise.all([motion, client.assertStoppedLocation(reason, { path: sample, line })]);
  const frameId = trace.body.stackFrames.at(-1)?.id;
  assert.equal((await client.evaluateRequest({ expression: "ring.head", frameId })).body.result, head);
}

void test("a session steps forwards and backwards", async (context) => {
  const client = await connect(context);
  await client.hitBreakpoint({ program: sample }, { path: sample, line: 22 });
  await expectStop(client, client.stepInRequest(thread), "step", 11, "0");
  await expectStop(client, client.nextRequest(thread), "step", 12, "0");
  await expectStop(client, client.stepOutRequest(thread), "step", 18, "1");
  await expectStop(client, client.stepBackRequest(thread), "breakpoint", 22, "0");
  await client.setBreakpointsRequest({ source: { path: sample }, breakpoints: [] });
  await expectStop(client, client.continueRequest(thread), "exception", 11, "4");
  assert.match((await client.exceptionInfoRequest(thread)).body.description ?? "", /index 4 is past the end/);
  await expectStop(client, client.stepBackRequest(thread), "step", 11, "4");
  await expectStop(client, client.stepBackRequest(thread), "step", 22, "4");
  await client.setBreakpointsRequest({ source: { path: sample }, breakpoints: [{ line: 12 }] });
  await expectStop(client, client.reverseContinueRequest(thread), "breakpoint", 12, "3");
  await expectStop(client, client.continueRequest(thread), "exception", 11, "4");
  await Promise.all([client.continueRequest(thread), client.waitForEvent("terminated")]);
});

void test("a witness leads to its failure, where a pointer opens to its struct", async (context) => {
  const folder = mkdtempSync(path.join(tmpdir(), "vouch-test-"));
  context.after(() => rmSync(folder, { recursive: true }));
  assert.equal(spawnSync(vouch, ["check", "--witness-dir", folder, sample]).status, 1);
  const client = await connect(context);
  const launch = client.launch({ program: sample, witness: path.join(folder, "ring.vouch-1.yml") });
  await expectStop(client, Promise.all([client.configurationSequence(), launch]), "exception", 11, "4");

  const open = async (parent?: { variablesReference: number }) =>
    (await client.variablesRequest({ variablesReference: parent?.variablesReference ?? 0 })).body.variables;
  const frameId = (await client.stackTraceRequest(thread)).body.stackFrames[0]?.id ?? 0;
  const [ring] = await open((await client.scopesRequest({ frameId })).body.scopes[0]);
  const [slots, head] = await open(ring);
  assert.deepEqual([ring?.value, head?.value, (await open(slots)).length], ["&ring", "4", 4]);
});
