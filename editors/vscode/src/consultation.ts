import type { Doctor } from "./doctor";
import type { Launch } from "./launch";
import type { Result } from "./result";

/** The doctor's answers about one launch. Each question is asked once. */
export class Consultation {
  explained?: Result;
  /** From the log and the files together. */
  private checked?: Result;
  /** Why the command could not be checked. */
  private obstacle?: string;

  constructor(readonly launch: Launch) {}

  async explain(doctor: Doctor, signal?: AbortSignal): Promise<void> {
    if (!this.launch.log || this.checked) return;
    this.explained ??= await doctor.explain(this.launch.log, signal);
  }

  /** A command that the doctor cannot read still has its log explained. */
  async check(doctor: Doctor, signal?: AbortSignal): Promise<void> {
    try {
      this.checked ??= await doctor.explainLaunch(this.launch.words, this.launch.log, signal);
    } catch (error) {
      if (signal?.aborted || !(error instanceof Error)) throw error;
      this.obstacle = error.message;
    }
  }

  result(): Result {
    if (this.checked && (this.launch.log || this.checked.status === "explained")) {
      return this.checked;
    }
    const result = this.explained ?? NO_OUTPUT;
    if (this.checked) return result;
    const why = this.obstacle ?? "the command or its variables are not known. Try Check a Command.";
    return { ...result, notes: [...result.notes, `The files were not checked: ${why}`] };
  }
}

const NO_OUTPUT: Result = {
  status: "unknown",
  engine: null,
  error: null,
  findings: [],
  similar: [],
  needs: ["VS Code passed on no output. Copy it from the terminal, and run Explain the Clipboard."],
  notes: [],
};
