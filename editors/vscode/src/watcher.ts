import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { follow, parseEnvironment, type Sighting } from "./foreground";
import { type Environment, type Launch, triage, type Verdict, wordsOf } from "./launch";
import { scratchFile } from "./scratch";
import { Transcript } from "./transcript";
import { defaultFolder } from "./workspace";

export interface Failure extends Launch {
  verdict: Verdict;
}

interface Running {
  cwd: string;
  transcript: Transcript;
  drained: Promise<void>;
  sighting: Promise<Sighting | undefined>;
  ended: AbortController;
}

const DRAIN_MS = 2000;
const ANSWER_MS = 5000;

/** Follows commands through shell integration, and reports those that look like failed launches. */
export class Watcher implements vscode.Disposable {
  private readonly running = new Map<vscode.Terminal, Running>();
  private readonly idle = new WeakSet<vscode.Terminal>();
  private readonly listeners = vscode.Disposable.from(
    vscode.window.onDidStartTerminalShellExecution((event) => this.started(event)),
    vscode.window.onDidEndTerminalShellExecution((event) => this.ended(event)),
    vscode.window.onDidCloseTerminal((terminal) => this.release(terminal)),
  );

  constructor(private readonly report: (failure: Failure) => void) {}

  /** Has an idle shell write out its environment. A busy one is left alone: typing would stop it. */
  async environmentOf(terminal: vscode.Terminal): Promise<Environment | undefined> {
    const shell = terminal.shellIntegration;
    if (!shell || !this.idle.has(terminal)) return undefined;
    const file = await scratchFile("env", "");
    try {
      if (!/^[\w/.-]+$/.test(file.path)) return undefined;
      this.idle.delete(terminal);
      shell.executeCommand(`env -0 >> ${file.path}`);
      const deadline = Date.now() + ANSWER_MS;
      while (!this.idle.has(terminal) && Date.now() < deadline) await sleep(50);
      const env = parseEnvironment(await readFile(file.path, "utf8"));
      return env.PATH ? env : undefined;
    } finally {
      await file.remove();
    }
  }

  dispose(): void {
    this.listeners.dispose();
    for (const terminal of this.running.keys()) this.release(terminal);
  }

  private started({ terminal, execution }: vscode.TerminalShellExecutionStartEvent): void {
    this.release(terminal);
    if (!vscode.workspace.getConfiguration("loadDoctor").get("watchTerminals")) return;
    const transcript = new Transcript();
    const ended = new AbortController();
    this.running.set(terminal, {
      cwd: execution.cwd?.fsPath ?? defaultFolder(),
      transcript,
      // Output is lost unless reading starts within this event.
      drained: record(execution.read(), transcript),
      sighting: Promise.resolve(terminal.processId).then((pid) =>
        pid ? follow(pid, ended.signal) : undefined,
      ),
      ended,
    });
  }

  private async ended(event: vscode.TerminalShellExecutionEndEvent): Promise<void> {
    const { terminal, execution, exitCode } = event;
    const running = this.release(terminal);
    this.idle.add(terminal);
    if (!running) return;
    await Promise.race([running.drained, sleep(DRAIN_MS)]);
    const seen = await running.sighting;
    const line = execution.commandLine.value.trim();
    const log = running.transcript.text();
    const verdict = triage(line, exitCode, log);
    if (!verdict) return;
    // Any output can imitate the shell's report of a command line, but not its nonce.
    const typed = execution.commandLine.isTrusted ? wordsOf(line) : [];
    this.report({
      terminal,
      line,
      log,
      words: seen?.engine?.argv ?? typed,
      cwd: seen?.engine?.cwd ?? running.cwd,
      env: seen?.env,
      verdict,
    });
  }

  private release(terminal: vscode.Terminal): Running | undefined {
    const running = this.running.get(terminal);
    running?.ended.abort();
    this.running.delete(terminal);
    this.idle.delete(terminal);
    return running;
  }
}

async function record(output: AsyncIterable<string>, transcript: Transcript): Promise<void> {
  for await (const chunk of output) transcript.add(chunk);
}
