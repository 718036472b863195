/** The packaged extension, as a user meets it. Each scene waits for what it expects, and leaves a screenshot. */
import { writeFileSync } from "node:fs";
import * as path from "node:path";
import { Page } from "playwright-core";
import { build } from "./paths";
import { withWorkbench } from "./workbench";

const see = (page: Page, selector: string, hasText?: string | RegExp) =>
  page.locator(selector, { hasText }).filter({ visible: true }).first().waitFor();

async function pick(page: Page, typed: string, expected?: string): Promise<void> {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(typed);
  await see(page, ".quick-input-list .monaco-list-row.focused", expected);
  await page.keyboard.press("Enter");
  await page.locator(".quick-input-widget").waitFor({ state: "hidden" });
}

const command = (page: Page, title: string) => pick(page, `>${title}`, title);
const goTo = (page: Page, line: number, column: number) => pick(page, `:${line}:${column}`, `line ${line}`);

const scenes: Record<string, (page: Page, project: string) => Promise<void>> = {
  async diagnostic(page) {
    await page.getByRole("treeitem", { name: "ring.c" }).dblclick();
    await see(page, ".squiggly-warning");
    await see(page, ".statusbar-item", /Vouch: 1 violated/);
    await see(page, ".codelens-decoration", /1 violated/);
    await page.waitForFunction(`["violated", "proved"].every((verdict) => [...document.querySelectorAll(".cgmr")]
      .some((mark) => getComputedStyle(mark).backgroundImage.includes(verdict)))`);
  },

  async hover(page) {
    await goTo(page, 11, 13);
    await command(page, "Show or Focus Hover");
    await see(page, ".monaco-hover", /index 4 is past the end/);
    await see(page, ".monaco-hover strong", /violated/i);
  },

  async conditions(page) {
    await page.keyboard.press("Escape");
    await command(page, "Vouch: Show Verification Conditions");
    await see(page, ".panel .monaco-list-row", "prove ring->head < 4");
    await page.getByRole("button", { name: /^Maximize Panel/ }).first().click();
    await page.locator(".panel .monaco-list-row", { hasText: "Derivation" }).first().click();
    await see(page, ".panel .monaco-list-row", "|- ring->head < 4");
  },

  async failure(page) {
    await command(page, "View: Toggle Maximized Panel");
    await command(page, "View: Toggle Panel Visibility");
    await command(page, "Vouch: Debug Counterexample");
    await see(page, ".exception-widget", /index 4 is past the end/);
    await command(page, "View: Show Run and Debug");
    await page.locator(".debug-variables .monaco-list-row", { hasText: "&ring" }).locator(".monaco-tl-twistie").click();
    await see(page, ".debug-variables .monaco-list-row", /head\s*=\s*4/);
  },

  async backwards(page) {
    const back = page.getByRole("button", { name: /^Step Back/ }).first();
    await back.click();
    await see(page, ".pane-header", /paused on step/i);
    await back.click();
    await see(page, ".debug-variables .monaco-list-row", /count\s*=\s*4/);
  },

  async fixed(page) {
    await page.getByRole("button", { name: /^Stop/ }).first().click();
    await goTo(page, 12, 31);
    await page.keyboard.press("Delete");
    await page.keyboard.type("3");
    await see(page, ".statusbar-item", /Vouch: \d+ proved/);
    await page.locator(".squiggly-warning").waitFor({ state: "detached" });
  },

  async build(page) {
    await command(page, "File: Revert File");
    await command(page, "Tasks: Run Build Task");
    await page.locator('.statusbar-item[id="status.problems"]', { hasText: /0\s*2/ }).waitFor();
    await command(page, "Problems: Focus on Problems View");
    await see(page, ".markers-panel .monaco-list-row", /vouch-div.*Ln 3/);
  },

  async contract(page) {
    await pick(page, "pick.c", "pick.c");
    await see(page, ".statusbar-item", /Vouch: \d+ conditional/);
    await goTo(page, 4, 14);
    await page.keyboard.press("Control+.");
    await see(page, ".action-widget .monaco-list-row.focused", "Insert the inferred 'requires");
    await page.keyboard.press("Enter");
    await see(page, ".codelens-decoration", /Vouch: \d+ proved; strength \d+%/);
    await goTo(page, 3, 6);
    await command(page, "Show or Focus Hover");
    await see(page, ".monaco-hover", /strength: \d+%/);
  },

  async settings(page, project) {
    await page.keyboard.press("Escape");
    writeFileSync(path.join(project, ".vscode/settings.json"), JSON.stringify({ "vouch.flags": ["-Dat=0"] }));
    await see(page, ".statusbar-item", /Vouch: not verified/);
    await see(page, ".markers-panel .monaco-list-row", /does not compile/);
  },
};

void withWorkbench(async (page, project) => {
  for (const [name, play] of Object.entries(scenes)) {
    try {
      await play(page, project);
      console.log(`passed: ${name}`);
    } finally {
      await page.screenshot({ path: path.join(build, "screenshots", `${name}.png`), animations: "disabled" });
    }
  }
});
