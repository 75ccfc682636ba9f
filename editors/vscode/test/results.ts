import type { Finding, Result } from "../src/result";

export function finding(fields: Partial<Finding> = {}): Finding {
  return {
    code: "heads-not-divisible",
    family: "parallelism",
    confidence: "likely",
    severity: "error",
    cause: "9 attention heads cannot be split across 2 GPUs",
    evidence: [],
    fixes: [],
    links: [],
    location: null,
    ...fields,
  };
}

export function result(fields: Partial<Result> = {}): Result {
  const empty = { findings: [], similar: [], needs: [], notes: [] };
  return { status: "explained", engine: null, error: null, ...empty, ...fields };
}
