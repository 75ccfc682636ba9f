/** Linux shows a running command's arguments, folder and environment, which VS Code does not. */

import { readFile, readlink } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { type Environment, namesEngine } from "./launch";

export interface Sighting {
  env: Environment;
  /** Present when the process is the engine itself. */
  engine?: { argv: string[]; cwd: string };
}

const FIRST_PAUSE_MS = 10;
const LONGEST_PAUSE_MS = 1000;

export function parseEnvironment(block: string): Environment {
  const pairs = block.split("\0").map((entry) => /^([^=]+)=(.*)$/s.exec(entry));
  return Object.fromEntries(pairs.flatMap((pair) => (pair ? [[pair[1], pair[2]]] : [])));
}

/** What a shell runs in the foreground, watched until the engine shows or the command ends. */
export async function follow(shell: number, ended: AbortSignal): Promise<Sighting | undefined> {
  let latest: Sighting | undefined;
  let pause = FIRST_PAUSE_MS;
  while (process.platform === "linux" && !ended.aborted && !latest?.engine) {
    // A process may end in mid-read, or belong to another user.
    latest = (await look(shell).catch(() => undefined)) ?? latest;
    await sleep(pause, undefined, { signal: ended }).catch(() => undefined);
    pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS);
  }
  return latest;
}

async function look(shell: number): Promise<Sighting | undefined> {
  const read = (pid: number, name: string) => readFile(`/proc/${pid}/${name}`, "utf8");
  const stat = await read(shell, "stat");
  // tpgid, the sixth field after the program's name. See proc_pid_stat(5).
  const leader = Number(stat.slice(stat.lastIndexOf(")") + 2).split(" ")[5]);
  const cmdline = await read(leader, "cmdline");
  // Until it execs, a child shows the environment that the shell itself started with.
  if (cmdline === (await read(shell, "cmdline"))) return undefined;
  const env = parseEnvironment(await read(leader, "environ"));
  // A process that renames itself, as vLLM's do, writes over both.
  if (!env.PATH) return undefined;
  const argv = cmdline.split("\0").slice(0, -1);
  if (!namesEngine(argv.join(" "))) return { env };
  return { env, engine: { argv, cwd: await readlink(`/proc/${leader}/cwd`) } };
}
