import assert from "node:assert/strict";
import { test } from "node:test";
import { inert } from "../../src/message";
import { page } from "../../src/page";
import { finding, result } from "../results";

const frame = { stylesheet: "panel.css", cspSource: "https://editor.test", canFix: false };

test("text stays text in every field", () => {
  const text = '"><img src=x>';
  const fixes = [
    { safety: text, summary: text, diff: text, command: null },
    { safety: text, summary: text, diff: "", command: text },
  ];
  const links = [`https://example.test/${text}`, "command:workbench.action.quit"];
  const markup = page(
    result({
      engine: { name: text, version: text },
      error: { type: text, message: text },
      findings: [finding({ code: text, cause: text, evidence: [text], fixes, links })],
      similar: [{ title: text, url: "javascript:void(0)" }],
      edits: text,
      needs: [text],
      notes: [text],
    }),
    frame,
  );
  assert.doesNotMatch(markup, /<img|href="(?:command|javascript):/);
  assert.match(markup, /<h2>&#34;&#62;&#60;img src=x&#62;<\/h2>/);
  assert.match(markup, /default-src 'none'; style-src https:\/\/editor.test"/);
});

test("a diff's lines are told apart", () => {
  const fix = { safety: "safe", summary: "", command: null, diff: "--- a.json\n- --old\n+ --new" };
  const markup = page(result({ findings: [finding({ fixes: [fix] })] }), frame);
  assert.match(markup, /"file">--- a.json<.*"removed">- --old<.*"added">\+ --new</);
});

test("Fix is offered only with a launch to fix", () => {
  assert.doesNotMatch(page(result(), frame), /command:/);
  assert.match(page(result(), { ...frame, canFix: true }), /href="command:loadDoctor.fixShown"/);
});

test("a notification holds one short line and no link", () => {
  assert.equal(inert("see\n[this](command:x)"), "see [this] (command:x)");
  assert.equal(inert("x".repeat(5000)).length, 301);
});
