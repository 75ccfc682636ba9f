import * as vscode from "vscode";
import { type McpApi, offerServer } from "./agents";
import { Assistant } from "./assistant";
import { attempt } from "./notices";
import { FIX_COMMAND } from "./page";
import { doctorAt } from "./workspace";

export function activate(context: vscode.ExtensionContext): void {
  const assistant = new Assistant(vscode.Uri.joinPath(context.extensionUri, "media"));

  async function explainText(text: string | undefined, ifEmpty: string): Promise<void> {
    if (!text?.trim()) throw new Error(ifEmpty);
    await assistant.explain((doctor, signal) => doctor.explain(text, signal));
  }

  async function explainSelection(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    await explainText(
      editor?.document.getText(editor.selection),
      "Select a log in an editor first. From a terminal, copy it and run Explain the Clipboard.",
    );
  }

  /** A saved log is read by the doctor, which also takes files too large for the editor's API. */
  async function explainFile(): Promise<void> {
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    if (
      tab?.input instanceof vscode.TabInputText &&
      tab.input.uri.scheme === "file" &&
      !tab.isDirty
    ) {
      const path = tab.input.uri.fsPath;
      return assistant.explain((doctor, signal) => doctor.explainFile(path, signal));
    }
    await explainText(vscode.window.activeTextEditor?.document.getText(), "Open a log first.");
  }

  const commands: Record<string, () => Promise<void>> = {
    "loadDoctor.explainFailure": () => assistant.explainFailure(),
    "loadDoctor.explainSelection": explainSelection,
    "loadDoctor.explainClipboard": async () =>
      explainText(await vscode.env.clipboard.readText(), "The clipboard holds no text."),
    "loadDoctor.explainFile": explainFile,
    "loadDoctor.check": () => assistant.check(),
    "loadDoctor.fix": () => assistant.fix(),
    "loadDoctor.chat": () => assistant.chat(),
    "loadDoctor.undo": () => assistant.undo(),
    [FIX_COMMAND]: () => assistant.fixShown(),
  };
  const server = offerServer(vscode as McpApi<vscode.Uri, vscode.Disposable>, async () =>
    vscode.workspace.isTrusted ? doctorAt() : undefined,
  );
  context.subscriptions.push(
    assistant,
    ...(server ? [server] : []),
    ...Object.entries(commands).map(([id, action]) =>
      vscode.commands.registerCommand(id, () => attempt(action)),
    ),
  );
}
