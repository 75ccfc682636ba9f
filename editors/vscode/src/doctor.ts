import { execFile } from "node:child_process";
import type { Place } from "./launch";
import { parseResult, type Result } from "./result";

const TIMEOUT_MINUTES = 5;
const MOST_OUTPUT = 32 << 20;

/** The `doctor` program, run in one folder and environment, and never through a shell. */
export class Doctor {
  constructor(
    readonly program: string,
    readonly place: Place,
  ) {}

  explain(log: string, signal?: AbortSignal): Promise<Result> {
    return this.ask(["explain", "--json", "-"], log, signal);
  }

  /** One answer from what the log says and what the command's files prove. */
  explainLaunch(words: string[], log: string, signal?: AbortSignal): Promise<Result> {
    return this.ask(["explain", "--json", ...(log ? ["-"] : []), "--", ...words], log, signal);
  }

  explainFile(path: string, signal?: AbortSignal): Promise<Result> {
    return this.ask(["explain", "--json", "--", path], "", signal);
  }

  check(words: string[], signal?: AbortSignal): Promise<Result> {
    return this.ask(["check", "--json", "--", ...words], "", signal);
  }

  private async ask(args: string[], input: string, signal?: AbortSignal): Promise<Result> {
    const { cwd, env } = this.place;
    const options = { cwd, env, signal, timeout: TIMEOUT_MINUTES * 60_000, maxBuffer: MOST_OUTPUT };
    const output = await new Promise<string>((resolve, reject) => {
      const child = execFile(this.program, args, options, (error, stdout, stderr) => {
        // Exit 1 comes with a result, such as `will-fail`.
        if (!error || (error.code === 1 && stdout)) resolve(stdout);
        else if (signal?.aborted) reject(error);
        else if (error.killed) reject(new Error(`No answer in ${TIMEOUT_MINUTES} minutes.`));
        else
          reject(new Error(lastLine(stderr) || `doctor ended with ${error.code ?? error.signal}.`));
      });
      // The doctor may leave without reading its input, and then says why itself.
      child.stdin?.on("error", () => {}).end(input);
    });
    return parseResult(output);
  }
}

function lastLine(text: string): string | undefined {
  return text
    .trim()
    .split("\n")
    .at(-1)
    ?.replace(/^doctor: /, "");
}
