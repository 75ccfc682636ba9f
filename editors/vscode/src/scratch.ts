import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface ScratchFile {
  path: string;
  remove(): Promise<void>;
}

/** A file in a folder that only this user can enter, since logs and environments hold tokens. */
export async function scratchFile(name: string, content: string): Promise<ScratchFile> {
  const folder = await mkdtemp(join(tmpdir(), "load-doctor-"));
  const path = join(folder, name);
  await writeFile(path, content);
  return { path, remove: () => rm(folder, { recursive: true, force: true }) };
}
