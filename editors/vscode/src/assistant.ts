import * as vscode from "vscode";
import { Consultation } from "./consultation";
import type { Doctor } from "./doctor";
import { type Launch, type Place, type Verdict, wordsOf } from "./launch";
import { MissingDoctor } from "./locate";
import { inert } from "./message";
import { attempt, complain, withProgress } from "./notices";
import { Panel } from "./panel";
import { Problems } from "./problems";
import { headline, type Result } from "./result";
import { scratchFile } from "./scratch";
import { runInTerminal } from "./terminal";
import { type Failure, Watcher } from "./watcher";
import { defaultFolder, doctorAt, requireTrust } from "./workspace";

/** What each button and command does. */
export class Assistant implements vscode.Disposable {
  private readonly watcher = new Watcher((failure) => void this.notice(failure));
  private readonly problems = new Problems();
  private readonly panel: Panel;
  private last?: Consultation;
  private shown?: Launch;
  private lastRepaired?: Place;
  private saidMissing = false;

  constructor(media: vscode.Uri) {
    this.panel = new Panel(media);
  }

  async explainFailure(consultation = this.lastFailure()): Promise<void> {
    const { launch } = consultation;
    await withProgress(async (signal) => {
      await this.learnEnvironment(launch);
      await consult(consultation, signal);
    });
    this.show(consultation.result(), launch.cwd, launch);
  }

  async explain(ask: (doctor: Doctor, signal: AbortSignal) => Promise<Result>): Promise<void> {
    const doctor = await doctorAt({ cwd: defaultFolder(), env: this.last?.launch.env });
    this.show(await withProgress((signal) => ask(doctor, signal)), doctor.place.cwd);
  }

  async check(): Promise<void> {
    requireTrust("Checking a command");
    const typed = await vscode.window.showInputBox({
      prompt: "The command to check. Nothing is launched.",
      placeHolder: "vllm serve ./model --tensor-parallel-size 2",
      value: this.last?.launch.line.replaceAll("\\\n", " "),
      ignoreFocusOut: true,
    });
    const line = typed?.trim();
    if (!line) return;
    const launch = { ...(await this.activePlace()), line, words: wordsOf(line), log: "" };
    const doctor = await doctorAt(launch);
    const result = await withProgress((signal) => doctor.check(launch.words, signal));
    this.show(result, launch.cwd, result.status === "ok" ? undefined : launch);
  }

  async fix(launch = this.lastFailure().launch): Promise<void> {
    requireTrust("A repair");
    if (!isFixable(launch)) throw new Error("The command is not known. Try Check a Command.");
    await this.learnEnvironment(launch);
    if (!launch.env && launch.terminal && !(await acceptsOtherEnvironment())) return;
    const doctor = await doctorAt(launch);
    const log = launch.log ? await scratchFile("launch.log", launch.log) : undefined;
    this.lastRepaired = launch;
    const args = ["fix", ...(log ? ["--log", log.path] : []), "--", ...launch.words];
    void runInTerminal(doctor, args).then((code) => {
      if (code === 0) this.problems.clear();
      return log?.remove();
    });
  }

  async fixShown(): Promise<void> {
    await this.fix(this.shown);
  }

  async chat(): Promise<void> {
    requireTrust("The chat");
    void runInTerminal(await doctorAt(await this.activePlace()), ["chat"]);
  }

  /** In the repair's own environment, which may name another DOCTOR_HOME. */
  async undo(): Promise<void> {
    requireTrust("Undoing a repair");
    void runInTerminal(await doctorAt(this.lastRepaired ?? (await this.activePlace())), ["undo"]);
  }

  dispose(): void {
    vscode.Disposable.from(this.watcher, this.problems, this.panel).dispose();
  }

  private async notice({ verdict, ...launch }: Failure): Promise<void> {
    const certain = verdict === "failed";
    const consultation = new Consultation(launch);
    try {
      if (!certain && !(await involvesEngine(consultation, verdict))) return;
      this.last = consultation;
      await consult(consultation);
    } catch (error) {
      const missing = error instanceof MissingDoctor;
      if (!certain || (missing && this.saidMissing)) return;
      this.saidMissing ||= missing;
      return complain(error);
    }
    const result = consultation.result();
    this.problems.show(result.findings, launch.cwd);
    const cause = headline(result);
    const choice = await vscode.window.showWarningMessage(
      inert(cause ? `The launch failed: ${cause}` : "The launch failed."),
      ...["Explain", ...(isFixable(launch) ? ["Fix"] : []), "Dismiss"],
    );
    if (choice === "Explain") await attempt(() => this.explainFailure(consultation));
    if (choice === "Fix") await attempt(() => this.fix(launch));
  }

  private show(result: Result, cwd: string, launch?: Launch): void {
    this.shown = launch;
    this.problems.show(result.findings, cwd);
    this.panel.show(result, launch !== undefined && isFixable(launch));
  }

  private lastFailure(): Consultation {
    if (this.last) return this.last;
    throw new Error("No launch has failed in a terminal here. Try Check a Command.");
  }

  private async learnEnvironment(launch: Launch): Promise<void> {
    if (!launch.terminal || !isFixable(launch)) return;
    launch.env ??= await this.watcher.environmentOf(launch.terminal);
  }

  private async activePlace(): Promise<Place> {
    const terminal = vscode.window.activeTerminal;
    return {
      cwd: terminal?.shellIntegration?.cwd?.fsPath ?? defaultFolder(),
      env: terminal && (await this.watcher.environmentOf(terminal)),
    };
  }
}

function isFixable(launch: Launch): boolean {
  return vscode.workspace.isTrusted && launch.words.length > 0;
}

/** Under another environment than the launch's own, a check could prove the wrong thing. */
async function consult(consultation: Consultation, signal?: AbortSignal): Promise<void> {
  const { launch } = consultation;
  const doctor = await doctorAt(launch);
  if (isFixable(launch) && launch.env) await consultation.check(doctor, signal);
  await consultation.explain(doctor, signal);
}

async function involvesEngine(consultation: Consultation, verdict: Verdict): Promise<boolean> {
  const { launch } = consultation;
  const doctor = await doctorAt(launch);
  if (verdict === "script") {
    return isFixable(launch) && (await doctor.check(launch.words)).engine !== null;
  }
  await consultation.explain(doctor);
  const result = consultation.explained;
  return Boolean(result?.engine && result.error && result.status !== "out-of-scope");
}

async function acceptsOtherEnvironment(): Promise<boolean> {
  const question =
    "The launch's terminal is busy or closed, so its variables are not known. Use those of a new terminal?";
  return Boolean(await vscode.window.showWarningMessage(question, { modal: true }, "Fix Anyway"));
}
