/** What the editor knows about where to run the doctor, and whether it may. */

import { homedir } from "node:os";
import * as vscode from "vscode";
import { Doctor } from "./doctor";
import type { Place } from "./launch";
import { locate } from "./locate";

interface PythonExtension {
  environments?: { getActiveEnvironmentPath(resource?: vscode.Uri): { path: string } };
}

export function defaultFolder(): string {
  return vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
}

export function requireTrust(action: string): void {
  if (!vscode.workspace.isTrusted) throw new Error(`${action} needs a trusted workspace.`);
}

/** An untrusted workspace has no say in which program runs, or where. */
export async function doctorAt(place: Place = { cwd: defaultFolder() }): Promise<Doctor> {
  const trusted = vscode.workspace.isTrusted;
  const allowed = trusted ? place : { cwd: homedir() };
  const program = locate({
    setting: vscode.workspace.getConfiguration("loadDoctor").get("path", "").trim(),
    workspace: trusted ? defaultFolder() : homedir(),
    python: trusted ? await activePython(place.cwd) : undefined,
    paths: [allowed.env?.PATH, process.env.PATH],
  });
  return new Doctor(program, allowed);
}

async function activePython(folder: string): Promise<string | undefined> {
  try {
    const python = vscode.extensions.getExtension<PythonExtension>("ms-python.python");
    const api = await python?.activate();
    return api?.environments?.getActiveEnvironmentPath(vscode.Uri.file(folder)).path;
  } catch {
    return undefined;
  }
}
