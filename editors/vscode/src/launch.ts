/** Which commands are worth asking the doctor about, and how they are handed to it. */

import { basename } from "node:path";
import type { Terminal } from "vscode";

export type Environment = Record<string, string>;

/** Where a command runs. An environment that is not known is absent. */
export interface Place {
  cwd: string;
  env?: Environment;
}

export interface Launch extends Place {
  line: string;
  /** What follows `--` on the doctor's command line. Empty if the command is not known for sure. */
  words: string[];
  log: string;
  terminal?: Terminal;
}

const ENGINE_PROGRAM =
  /(?:^|[\s/])(?:vllm\s+(?:serve|bench|run-batch)|vllm\.entrypoints\.[\w.]+|sglang\s+serve|sglang\.launch_server|llama-(?:server|cli))(?:\s|$)/;
const ENGINE_TRACE = /vllm|sglang|llama[._-](?:cpp|model|server|context|init)|ggml|gguf/i;
/** Programs that name an engine, or print its log, without starting it. */
const BYSTANDERS = new Set(
  `doctor load-doctor cat head tail less more grep egrep rg ag sed awk jq diff tee find ls cd cp mv
  rm ln chmod mkdir echo printf export source . which type man ps pgrep pkill kill killall git gh
  curl wget hf pip pip3 pipx apt apt-get brew cmake pytest ruff mypy vi vim nano code journalctl
  ssh tmux screen sleep true false clear`.split(/\s+/),
);
const BYSTANDING_VERB =
  /^\S+ (?:-m (?:pip|pytest)|pip|sync|add|install|create|build|pull|(?:compose )?logs|run (?:pytest|doctor))(?: |$)/;
const SCRIPT = /\.(?:ba)?sh(?: |$)/;
const PREFIX = /^(?:(?:\w+=\S*|sudo|time|env|nohup)\s+)+/;
/** Hang-up, Ctrl-C, Ctrl-\, a closed pipe, `kill`, and Ctrl-Z on macOS and on Linux. */
const STOPPED = new Set([129, 130, 131, 141, 143, 146, 148]);

/** The commands of a line that might start an engine, without their quoted arguments. */
function actors(line: string): string[] {
  return line
    .replaceAll("\\\n", " ")
    .replace(/'[^']*'|"[^"]*"|\d?>&\d|&>/g, "_")
    .split(/[;&|\n]+/)
    .map((command) => command.trim().replace(/\s+/g, " ").replace(PREFIX, ""))
    .filter((command) => command && !BYSTANDING_VERB.test(command))
    .filter((command) => !BYSTANDERS.has(basename(command.split(" ")[0] ?? "")));
}

export function namesEngine(line: string): boolean {
  return actors(line).some((command) => ENGINE_PROGRAM.test(command));
}

/**
 * `failed`: an engine was started and failed. Otherwise only the doctor can tell, from the `log`
 * or by reading the `script`. A pipe into `tee` hides the exit code.
 */
export type Verdict = "failed" | "log" | "script";

export function triage(
  line: string,
  exitCode: number | undefined,
  log: string,
): Verdict | undefined {
  if (STOPPED.has(exitCode ?? 0) || log.includes("^C") || !actors(line).length) return undefined;
  const hidden = exitCode === undefined || (exitCode === 0 && /\|&?\s*tee\b/.test(line));
  if (exitCode === 0 && !hidden) return undefined;
  if (namesEngine(line)) return hidden ? "log" : "failed";
  if (ENGINE_TRACE.test(log)) return "log";
  // An engine that refuses a flag does not name itself, and the terminal can lose so short an output.
  return !hidden && actors(line).some((command) => SCRIPT.test(command)) ? "script" : undefined;
}

/** The doctor splits a plain line itself, and reads shell syntax as the script of `bash -c`. */
export function wordsOf(line: string): string[] {
  const plain = !/[$`;&|<>()*?~#\n]/.test(line.replaceAll("\\\n", " ").replace(/'[^']*'/g, ""));
  return plain ? [line] : ["bash", "-c", line];
}
