import assert from "node:assert/strict";
import { test } from "node:test";
import { Transcript } from "../../src/transcript";

test("marks and colours are removed, even when a chunk ends inside one", () => {
  const transcript = new Transcript();
  for (const chunk of ["\x1b]633;C\x07\x1b[3", "1mone\x1b[0m\r\ntwo\r\n\x1b]633;D;1\x07"]) {
    transcript.add(chunk);
  }
  assert.equal(transcript.text(), "one\ntwo");
});

test("of a long output, the start and the end are kept", () => {
  const transcript = new Transcript();
  transcript.add("version 1\n");
  for (let n = 0; n < 10_000; n++) transcript.add(`${"x".repeat(999)}\n`);
  transcript.add("the error");
  const text = transcript.text();
  assert.ok(text.startsWith("version 1\n") && text.endsWith("\nthe error"));
  assert.ok(text.length < 600_000);
});
