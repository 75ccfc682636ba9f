import { resolve } from "node:path";
import * as vscode from "vscode";
import type { Finding } from "./result";

/** Findings about a file, at their line in Problems. */
export class Problems implements vscode.Disposable {
  private readonly entries = vscode.languages.createDiagnosticCollection("load-doctor");
  // Once a file is saved, what was found in it may no longer be so.
  private readonly onSave = vscode.workspace.onDidSaveTextDocument(({ uri }) =>
    this.entries.delete(uri),
  );

  show(findings: Finding[], cwd: string): void {
    this.clear();
    this.entries.set(
      findings.flatMap((finding): [vscode.Uri, vscode.Diagnostic[]][] => {
        if (!finding.location) return [];
        const { path, line } = finding.location;
        return [[vscode.Uri.file(resolve(cwd, path)), [diagnostic(finding, line)]]];
      }),
    );
  }

  clear(): void {
    this.entries.clear();
  }

  dispose(): void {
    this.entries.dispose();
    this.onSave.dispose();
  }
}

function diagnostic(finding: Finding, line: number): vscode.Diagnostic {
  const row = Math.max(line - 1, 0);
  const entry = new vscode.Diagnostic(
    new vscode.Range(row, 0, row, Number.MAX_SAFE_INTEGER),
    finding.cause,
    vscode.DiagnosticSeverity[finding.severity === "error" ? "Error" : "Warning"],
  );
  entry.source = "Load Doctor";
  entry.code = finding.code;
  return entry;
}
