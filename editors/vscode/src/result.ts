/** The parts of `doctor ... --json` that the extension shows. */

export interface Fix {
  safety: string;
  summary: string;
  command: string | null;
  diff: string;
}

export interface Finding {
  code: string;
  family: string;
  confidence: "proven" | "likely" | "possible";
  severity: "error" | "warning";
  cause: string;
  evidence: string[];
  fixes: Fix[];
  links: string[];
  location: { path: string; line: number } | null;
}

export interface Result {
  status: string;
  engine: { name: string; version: string | null } | null;
  error: { type: string | null; message: string } | null;
  findings: Finding[];
  similar: { title: string; url: string | null }[];
  /** The changes as they read in the user's own script or manifest. */
  edits?: string;
  needs: string[];
  notes: string[];
}

const SCHEMA = 1;

export function parseResult(output: string): Result {
  let parsed: (Result & { schema?: unknown }) | null = null;
  try {
    parsed = JSON.parse(output);
  } catch {
    // Reported below, like any other output that is no result.
  }
  if (parsed?.schema === SCHEMA) return parsed;
  throw new Error(
    typeof parsed?.schema === "number"
      ? `doctor answers in format ${parsed.schema}, and this extension reads format ${SCHEMA}. Update the older of the two.`
      : "doctor gave no result. Another package has a program of that name: see the setting loadDoctor.path.",
  );
}

export function rootError({ error }: Result): string | undefined {
  return error ? [error.type, error.message].filter(Boolean).join(": ") : undefined;
}

/** The cause in one line. A mere resemblance is not passed off as the cause. */
export function headline(result: Result): string | undefined {
  const sure = result.findings.find((f) => f.severity === "error" && f.confidence !== "possible");
  return sure?.cause ?? rootError(result);
}
