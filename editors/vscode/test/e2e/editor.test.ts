/** One sitting in the editor, with real llama.cpp and the real doctor. Each step builds on the last. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folderFor, program } from "../programs";
import { type Editor, openEditor, ROOT } from "./editor";

const LAUNCH = "llama-server -m 'my model.gguf' -c 512 -t 2 -fa off -ctv q8_0 --port 0";
const CAUSE = /quantize the V cache only with flash attention/;
const PASTED = "ValueError: <img src=x> [a link](command:workbench.action.quit)";

function prepare(workspace: string): void {
  const convert = "from load_doctor.evals.models.smollm import as_gguf; print(as_gguf())";
  const gguf = execFileSync(join(ROOT, ".venv/bin/python"), ["-c", convert], { encoding: "utf8" });
  const models = join(workspace, "models");
  mkdirSync(join(models, "edited"), { recursive: true });
  symlinkSync(gguf.trim(), join(models, "my model.gguf"));
  writeFileSync(join(models, "edited/config.json"), '{\n  "vocab_size": 8,\n  "dtype": half\n}\n');
  writeFileSync(join(workspace, "old.log"), "OSError: [Errno 28] No space left on device\n");
  program(join(models, "serve.sh"), "llama-server -m 'my model.gguf' --ctx-sise 512 --port 0");
}

const STEPS: Record<string, (editor: Editor) => Promise<void>> = {
  async "an untrusted workspace has its clipboard explained, as text, with no Fix"(editor) {
    await editor.page
      .getByRole("button", { name: /Restricted Mode/ })
      .first()
      .waitFor();
    await editor.page.evaluate(`navigator.clipboard.writeText(${JSON.stringify(PASTED)})`);
    await editor.command("Load Doctor: Explain the Clipboard");
    await editor.panel.getByText(PASTED).first().waitFor();
    assert.equal(await editor.panel.locator("img, a[href^=command]").count(), 0);
    await editor.command("Workspaces: Manage Workspace Trust");
    await editor.page.getByRole("button", { name: /^Trust(,|$)/ }).click();
    await editor.page.getByText("You trust this folder").waitFor();
    await editor.page.getByRole("button", { name: /^Close Modal/ }).click();
    await editor.command("View: Close All Editors");
  },

  async "the open log and a selection are explained"(editor) {
    await editor.page.getByRole("treeitem", { name: "old.log" }).dblclick();
    for (const title of ["Explain the Open Log", "Explain the Selected Log"]) {
      await editor.page.locator(".view-line", { hasText: "Errno" }).click({ clickCount: 3 });
      await editor.command(`Load Doctor: ${title}`);
      await editor.panel
        .locator("section", { hasText: /disk|space/i })
        .first()
        .waitFor();
      await editor.command("View: Close Editor Group");
    }
    await editor.command("View: Close All Editors");
  },

  async "Ctrl-C and unrelated failures pass in silence, and a failed launch does not"(editor) {
    await editor.command("View: Toggle Primary Side Bar Visibility");
    await editor.command("Terminal: Create New Terminal");
    await editor.terminalShows("ready$");
    // Only this shell knows the engine's place and the model's folder, so Fix must get both from it.
    await editor.type(`export PATH=$PATH:${ROOT}/.engines/llama.cpp/bin; cd models; echo $((6*7))`);
    await editor.terminalShows(/42\s*ready/);
    await editor.type("llama-server -m 'my model.gguf' -c 512 -t 2 --port 0");
    await editor.terminalShows("listening");
    await editor.page.keyboard.press("Control+C");
    await editor.terminalShows(/ready\$\s*$/);
    await editor.type("grep llama-server absent.log");
    await editor.terminalShows(/No such file or directory\s*ready/);
    await editor.type(LAUNCH);
    await editor.toasts.filter({ hasText: CAUSE }).waitFor();
    await editor.command("Notifications: Show Notifications");
    const all = editor.page.locator(".notifications-center .notification-list-item");
    await all.filter({ hasText: CAUSE }).waitFor();
    assert.equal(await all.filter({ hasText: "Load Doctor" }).count(), 1);
    await all.getByRole("button", { name: "Dismiss" }).click();
  },

  async "Explain shows the proof and the diff, in both themes"(editor) {
    await editor.type(LAUNCH);
    await editor.click(CAUSE, "Explain");
    await editor.panel.locator("section", { hasText: "proven" }).getByText(CAUSE).waitFor();
    await editor.panel.locator(".added", { hasText: "--flash-attn on" }).waitFor();
    await editor.type(LAUNCH);
    // A notification stays while the pointer is on it.
    await editor.toasts.filter({ hasText: CAUSE }).hover({ position: { x: 5, y: 60 } });
    for (const colorScheme of ["dark", "light"] as const) {
      await editor.page.emulateMedia({ colorScheme });
      await editor.panel.locator(`body.vscode-${colorScheme}`).waitFor();
      await editor.screenshot(colorScheme);
    }
  },

  async "Fix asks in a terminal, and the model then answers"(editor) {
    await editor.click(CAUSE, "Fix");
    await editor.terminalShows(/\[Y\/n/);
    await editor.type("y");
    await editor.terminalShows("Press Enter to close");
    await editor.screenshot("fixed");
    const text = await editor.page.locator(".terminal-wrapper.active .xterm-rows").innerText();
    assert.match(text, /verified[\s\S]*fixed[\s\S]*--flash-attn\son/);
    await editor.type("");
    await editor.terminalShows(/ready\$/);
  },

  async "Undo finds that run"(editor) {
    await editor.command("Load Doctor: Undo the Last Repair");
    await editor.terminalShows(/\d{8}-1: /);
    await editor.terminalShows("Press Enter to close");
    await editor.type("");
    await editor.terminalShows(/ready\$/);
  },

  async "a script that fails at once is noticed, and the panel starts its repair"(editor) {
    await editor.type("./serve.sh");
    await editor.click("The launch failed", "Explain");
    await editor.panel.locator("section .added", { hasText: "--ctx-size 512" }).waitFor();
    await editor.screenshot("script");
    await editor.panel.getByText("Fix in a terminal").click();
    await editor.terminalShows(/\[Y\/n/);
    await editor.page.keyboard.press("Control+C");
    await editor.terminalShows("Press Enter to close");
    await editor.type("");
    await editor.terminalShows(/ready\$/);
  },

  async "a checked command's fault appears at its line in Problems"(editor) {
    await editor.command("Load Doctor: Check a Command");
    await editor.answer("The command to check", "vllm serve ./edited");
    await editor.panel.getByText("config.json is not valid JSON").waitFor();
    await editor.command("View: Focus Problems");
    await editor.page.locator(".markers-panel", { hasText: /not valid JSON.*Ln 3/ }).waitFor();
    await editor.screenshot("problems");
  },
};

test("the extension in code-server", async (t) => {
  const home = folderFor(t);
  const workspace = join(home, "serving");
  prepare(workspace);
  const editor = await openEditor(home, workspace);
  try {
    for (const [name, step] of Object.entries(STEPS)) {
      let passed = false;
      await t.test(name, async () => {
        await step(editor);
        passed = true;
      });
      if (!passed) return await editor.screenshot("failure");
    }
  } finally {
    await editor.close();
  }
});
