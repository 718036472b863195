/** code-server with the packaged extension, on loopback and in a folder of its own, shown in Chromium. */
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { Page, chromium } from "playwright-core";
import { build, sample, vouch } from "./paths";

const settings = {
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "json.schemaDownload.enable": false,
  "workbench.enableExperiments": false,
  "workbench.settings.enableNaturalLanguageSearch": false,
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "remote.autoForwardPorts": false,
  "files.autoSave": "off",
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "editor.minimap.enabled": false,
  "debug.internalConsoleOptions": "neverOpen",
  "debug.toolBarLocation": "commandCenter",
};

const tasks = {
  version: "2.0.0",
  tasks: [
    {
      label: "compile",
      type: "shell",
      // VS Code can lose the problems of a task that ends at once.
      command: 'gcc -fplugin="$PLUGIN" -c other.c; sleep 15',
      options: { env: { PLUGIN: path.join(build, "vouch.so") } },
      group: { kind: "build", isDefault: true },
      problemMatcher: "$vouch",
    },
  ],
};

const chromiumFlags = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

const which = (name: string) => execFileSync("which", [name], { encoding: "utf8" }).trim();

function prepare(home: string): string {
  const write = (name: string, text: string) => {
    mkdirSync(path.dirname(path.join(home, name)), { recursive: true });
    writeFileSync(path.join(home, name), text);
  };
  write("data/User/settings.json", JSON.stringify(settings));
  write("data/Machine/settings.json", JSON.stringify({ "vouch.path": vouch }));
  write("project/.vscode/tasks.json", JSON.stringify(tasks));
  write("project/other.c", "int main(int argc, char **argv)\n{\n    return 1 / (argc - 1);\n}\n");
  write("project/pick.c", "/*@ ensures \\result >= 0; */\nint pick(const unsigned char *cells, int at)\n{\n    return cells[at];\n}\n");
  copyFileSync(sample, path.join(home, "project/ring.c"));
  return path.join(home, "project");
}

async function addressIn(log: Readable): Promise<string> {
  for await (const line of createInterface(log)) {
    const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1];
    if (address) return address;
  }
  throw new Error("code-server did not start");
}

async function browse(address: string, password: string, use: (page: Page) => Promise<void>): Promise<void> {
  const browser = await chromium.launch({ executablePath: which("chromium"), args: chromiumFlags });
  try {
    const page = await browser.newPage({ viewport: { width: 1200, height: 680 }, serviceWorkers: "block" });
    page.setDefaultTimeout(300_000);
    await page.route((url) => url.origin !== address, (route) => route.abort());
    await page.goto(address);
    await page.locator("input[type=password]").fill(password);
    await page.keyboard.press("Enter");
    await use(page);
  } finally {
    await browser.close();
  }
}

export async function withWorkbench(use: (page: Page, project: string) => Promise<void>): Promise<void> {
  const home = mkdtempSync(path.join(tmpdir(), "vouch-test-"));
  const project = prepare(home);
  const password = randomUUID();
  const env = {
    ...process.env,
    PATH: `${path.dirname(which("code-server"))}:${process.env.PATH}`, // it needs the Node.js beside it
    TMPDIR: home,
    XDG_DATA_HOME: home,
    XDG_CONFIG_HOME: home,
    EXTENSIONS_GALLERY: "{}", // no marketplace
    PASSWORD: password,
  };
  const flags = ["--user-data-dir", path.join(home, "data"), "--disable-telemetry", "--disable-update-check"];
  execFileSync("code-server", [...flags, "--install-extension", path.join(build, "vouch.vsix")], { env });
  flags.push("--bind-addr", "127.0.0.1:0", "--disable-workspace-trust", "--disable-proxy", project);
  const server = spawn("code-server", flags, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(server, "exit");
  const stop = () => server.pid && server.exitCode === null && process.kill(-server.pid, "SIGKILL");
  process.once("SIGINT", stop);
  try {
    const address = await addressIn(server.stdout);
    server.stdout.resume();
    await browse(address, password, (page) => use(page, project));
  } finally {
    stop();
    await ended;
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}
