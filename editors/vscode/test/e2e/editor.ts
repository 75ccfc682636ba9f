/** Real code-server with the packaged extension, in Chromium. */

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium, type Page } from "playwright-core";

const EXTENSION = resolve(__dirname, "../../..");
export const ROOT = resolve(EXTENSION, "../..");
const CODE_SERVER = join(ROOT, ".engines/code-server/bin");
const SETTINGS = {
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "remote.autoForwardPorts": false,
  "security.workspace.trust.startupPrompt": "never",
  // Only this renderer puts the terminal's text into the page.
  "terminal.integrated.gpuAcceleration": "off",
  "terminal.integrated.stickyScroll.enabled": false,
  "window.autoDetectColorScheme": true,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export class Editor {
  constructor(
    readonly page: Page,
    readonly close: () => Promise<void>,
  ) {}

  get panel() {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  get toasts() {
    return this.page.locator(".notification-toast", { hasNotText: "Load Doctor is looking" });
  }

  async command(title: string): Promise<void> {
    await this.page.locator(".statusbar").click({ position: { x: 500, y: 10 } });
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(`>${title}`);
    await this.page.locator(".quick-input-list-entry", { hasText: title }).first().click();
  }

  async answer(prompt: string, text: string): Promise<void> {
    await this.page.locator(".quick-input-message", { hasText: prompt }).waitFor();
    await this.page.locator(".quick-input-box input").fill(text);
    await this.page.keyboard.press("Enter");
  }

  async type(line: string): Promise<void> {
    await this.page.locator(".terminal-wrapper.active .xterm").click({ position: { x: 99, y: 9 } });
    await this.page.keyboard.insertText(line);
    await this.page.keyboard.press("Enter");
  }

  async terminalShows(text: string | RegExp): Promise<void> {
    await this.page.locator(".terminal-wrapper.active .xterm-rows", { hasText: text }).waitFor();
  }

  async click(cause: string | RegExp, button: string): Promise<void> {
    await this.toasts.filter({ hasText: cause }).getByRole("button", { name: button }).click();
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: join(EXTENSION, "screenshots", `${name}.png`) });
  }
}

export async function openEditor(home: string, workspace: string): Promise<Editor> {
  const executablePath = findChromium();
  const data = join(home, "data");
  mkdirSync(join(data, "User"), { recursive: true });
  writeFileSync(join(data, "User/settings.json"), JSON.stringify(SETTINGS));
  writeFileSync(join(home, ".bashrc"), "PS1='ready$ '\nunset HISTFILE\n");
  // The extension host takes its PATH from a login shell.
  writeFileSync(join(home, ".profile"), `PATH='${ROOT}/.venv/bin':$PATH\n`);
  const env = {
    HOME: home,
    XDG_CACHE_HOME: process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"),
    LANG: "C.UTF-8",
    SHELL: "/bin/bash",
    PATH: [CODE_SERVER, "/usr/bin", "/bin"].join(delimiter),
    // Without this, code-server calls the marketplace.
    EXTENSIONS_GALLERY: "{}",
  };
  const flags = ["--user-data-dir", data, "--disable-telemetry", "--disable-update-check"];
  const vsix = join(EXTENSION, "load-doctor.vsix");
  execFileSync("code-server", [...flags, "--install-extension", vsix], { env });

  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  const server = spawn("code-server", [...flags, "--auth=none", "--bind-addr=127.0.0.1:0"], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const close = async () => {
    await browser.close();
    if (!server.pid || server.exitCode !== null) return;
    process.kill(-server.pid, "SIGKILL");
    await once(server, "exit");
  };
  try {
    const page = await browser.newPage({
      viewport: { width: 1100, height: 760 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    page.setDefaultTimeout(120_000);
    await page.goto(`${await address(server.stdout)}/?folder=${workspace}`);
    return new Editor(page, close);
  } catch (error) {
    await close();
    throw error;
  }
}

async function address(output: NodeJS.ReadableStream): Promise<string> {
  for await (const line of createInterface(output)) {
    const found = /http:\/\/127\.0\.0\.1:\d+/.exec(line);
    if (!found) continue;
    setImmediate(() => output.resume());
    return found[0];
  }
  assert.fail("code-server ended before it listened");
}

function findChromium(): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  assert.ok(found, "Install Chromium (apt-get install chromium), or name it in CHROMIUM.");
  return found;
}
