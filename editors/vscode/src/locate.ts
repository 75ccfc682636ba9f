import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";

export class MissingDoctor extends Error {}

export interface Hints {
  setting: string;
  /** What a relative setting is relative to. */
  workspace: string;
  /** The active Python environment, or its interpreter. */
  python?: string;
  /** Values of PATH, best first. */
  paths: (string | undefined)[];
}

/** `load-doctor` comes first because another package also installs a `doctor`. */
const NAMES = ["load-doctor", "doctor"];

export function locate({ setting, workspace, python, paths }: Hints): string {
  const folders = [
    ...(python ? [join(python, "bin"), dirname(python)] : []),
    ...paths.flatMap((path) => path?.split(delimiter) ?? []),
  ].filter((folder) => isAbsolute(folder));
  const named = (names: string[]) => names.flatMap((name) => folders.map((f) => join(f, name)));

  if (setting) {
    const path = setting.replace(/^~(?=\/)/, homedir()).replace(/^\$\{workspaceFolder\}/, ".");
    const found = (path.includes("/") ? [resolve(workspace, path)] : named([path])).find(isProgram);
    if (found) return found;
    throw new MissingDoctor(`The setting loadDoctor.path names ${setting}, which is no program.`);
  }
  const found = named(NAMES).find(isProgram);
  if (found) return found;
  throw new MissingDoctor(
    'doctor was not found on the machine that runs the terminal. Install it there with "pipx install ." in a clone of load-doctor, or set loadDoctor.path.',
  );
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
