import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { Consultation } from "../../src/consultation";
import { Doctor } from "../../src/doctor";
import { folderFor, program } from "../programs";
import { finding, result } from "../results";

const ANSWER = `echo '${JSON.stringify({ schema: 1, ...result({ findings: [finding()] }) })}'`;

function scripted(t: TestContext, script: string): Doctor {
  const cwd = folderFor(t);
  return new Doctor(program(join(cwd, "doctor"), script), { cwd, env: { GPUS: "0,1" } });
}

test("arguments, folder and environment arrive as they are, and exit 1 is an answer", async (t) => {
  const doctor = scripted(t, `printf '%s\\n' "$GPUS" "$@" > seen; ${ANSWER}; exit 1`);
  const words = ["vllm", "my model", "$(echo no); `echo no`"];
  assert.equal((await doctor.check(words)).findings.length, 1);
  const seen = readFileSync(join(doctor.place.cwd, "seen"), "utf8");
  assert.deepEqual(seen.split("\n"), ["0,1", "check", "--json", "--", ...words, ""]);
});

test("a refusal gives the doctor's own line, though the log was not read", async (t) => {
  const doctor = scripted(t, "printf 'working\\ndoctor: too large\\n' >&2; exit 2");
  await assert.rejects(doctor.explain("x".repeat(1 << 20)), { message: "too large" });
});

test("a question can be cancelled", async (t) => {
  const cancel = new AbortController();
  const answer = scripted(t, "while :; do :; done").check([], cancel.signal);
  cancel.abort();
  await assert.rejects(answer, { name: "AbortError" });
});

test("a command that cannot be checked still has its log explained", async (t) => {
  const doctor = scripted(t, `[ $# -gt 3 ] && echo 'no engine' >&2 && exit 2; ${ANSWER}`);
  const consultation = new Consultation({ ...doctor.place, line: "up", words: ["up"], log: "x" });
  await consultation.explain(doctor);
  await consultation.check(doctor);
  assert.deepEqual(consultation.result().findings, [finding()]);
  assert.deepEqual(consultation.result().notes, ["The files were not checked: no engine"]);
});
