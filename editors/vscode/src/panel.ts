import * as vscode from "vscode";
import { FIX_COMMAND, page } from "./page";
import type { Result } from "./result";

/** The one panel, which shows the latest answer. */
export class Panel implements vscode.Disposable {
  private view?: vscode.WebviewPanel;

  constructor(private readonly media: vscode.Uri) {}

  show(result: Result, canFix: boolean): void {
    this.view ??= this.open();
    const { webview } = this.view;
    const stylesheet = webview.asWebviewUri(vscode.Uri.joinPath(this.media, "panel.css"));
    webview.html = page(result, {
      stylesheet: stylesheet.toString(),
      cspSource: webview.cspSource,
      canFix,
    });
    this.view.reveal();
  }

  dispose(): void {
    this.view?.dispose();
  }

  private open(): vscode.WebviewPanel {
    const column = vscode.window.activeTextEditor
      ? vscode.ViewColumn.Beside
      : vscode.ViewColumn.Active;
    const view = vscode.window.createWebviewPanel("loadDoctor", "Load Doctor", column, {
      enableScripts: false,
      enableCommandUris: [FIX_COMMAND],
      enableFindWidget: true,
      localResourceRoots: [this.media],
    });
    view.onDidDispose(() => {
      this.view = undefined;
    });
    return view;
  }
}
