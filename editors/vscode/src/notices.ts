import * as vscode from "vscode";
import { MissingDoctor } from "./locate";
import { inert } from "./message";

/** Runs an action, and turns its failure into one message. */
export async function attempt(action: () => Promise<unknown>): Promise<void> {
  try {
    await action();
  } catch (error) {
    void complain(error);
  }
}

export async function complain(error: unknown): Promise<void> {
  if (error instanceof Error && error.name === "AbortError") return;
  const buttons = error instanceof MissingDoctor ? ["Open Settings"] : [];
  if (await vscode.window.showErrorMessage(inert(`Load Doctor: ${reason(error)}`), ...buttons)) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "loadDoctor.path");
  }
}

function reason(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export async function withProgress<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const location = vscode.ProgressLocation.Notification;
  const options = { location, title: "Load Doctor is looking", cancellable: true };
  return vscode.window.withProgress(options, (_, token) => {
    const cancelled = new AbortController();
    token.onCancellationRequested(() => cancelled.abort());
    return work(cancelled.signal);
  });
}
