import assert from "node:assert/strict";
import { test } from "node:test";
import { combine, headline, parseResult } from "../../src/result";
import { finding, result } from "../results";

const error = { type: "ValueError", message: "no" };

test("a proof replaces the log's finding of its family, and no other", () => {
  const memory = finding({ family: "memory" });
  const proof = finding({ confidence: "proven" });
  const warning = finding({ family: "memory", severity: "warning" });
  const combined = combine(
    result({ error, findings: [finding(), memory] }),
    result({ status: "will-fail", findings: [proof, warning] }),
  );
  assert.deepEqual(combined?.findings, [proof, memory, warning]);
  assert.deepEqual(combined?.error, error);
});

test("a check that finds nothing does not overrule a failed launch", () => {
  const explained = result({ findings: [finding()] });
  assert.equal(combine(explained, result({ status: "ok" })), explained);
  assert.equal(combine(undefined, result({ status: "ok" })), undefined);
});

test("the headline is the root error when no finding is sure", () => {
  const unsure = [finding({ confidence: "possible" }), finding({ severity: "warning" })];
  assert.equal(headline(result({ error, findings: unsure })), "ValueError: no");
  assert.equal(headline(result({ error, findings: [finding({ cause: "why" })] })), "why");
});

test("another program's output and another format are told apart", () => {
  assert.throws(() => parseResult("Usage: doctor"), /Another package/);
  assert.throws(() => parseResult("null"), /Another package/);
  assert.throws(() => parseResult('{"schema": 2}'), /format 2/);
});
