/** scripts/vscode runs the tests from the extension's folder. */
import * as path from "node:path";

export const build = process.env.VOUCH_BUILD ?? path.resolve("../../build");
export const vouch = path.join(build, "vouch");
export const sample = path.resolve("../../tests/data/ring.c");
