import assert from "node:assert/strict";
import { test } from "node:test";
import { headline, parseResult } from "../../src/result";
import { finding, result } from "../results";

const error = { type: "ValueError", message: "no" };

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
