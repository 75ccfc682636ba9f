import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { TestContext } from "node:test";

export function folderFor(test: TestContext): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "load-doctor-test-")));
  test.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function program(path: string, script = ""): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return path;
}
