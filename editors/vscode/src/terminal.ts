import * as vscode from "vscode";
import type { Doctor } from "./doctor";

/**
 * VS Code closes a terminal when its program ends, so this fixed script runs its arguments and
 * then waits. The trap lets it outlive a Ctrl-C, after which the doctor says what it rolled back.
 */
const RUN_AND_WAIT = `trap : INT; "$@"; code=$?; printf '\\nPress Enter to close. '; read -r _; exit $code`;

/** Runs the doctor where the user can answer it. Gives its exit code once the terminal closes. */
export function runInTerminal(doctor: Doctor, args: string[]): Promise<number | undefined> {
  const { cwd, env } = doctor.place;
  const terminal = vscode.window.createTerminal({
    name: `doctor ${args[0]}`,
    iconPath: new vscode.ThemeIcon("pulse"),
    shellPath: "/bin/sh",
    shellArgs: ["-c", RUN_AND_WAIT, "sh", doctor.program, ...args],
    cwd,
    env,
    strictEnv: env !== undefined,
    isTransient: true,
    // The Python extension types its activation line into every new terminal that is not hidden.
    hideFromUser: true,
  });
  terminal.show();
  return new Promise((resolve) => {
    const listener = vscode.window.onDidCloseTerminal((closed) => {
      if (closed !== terminal) return;
      listener.dispose();
      resolve(closed.exitStatus?.code);
    });
  });
}
