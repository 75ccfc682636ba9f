import assert from "node:assert/strict";
import { join, relative } from "node:path";
import { test } from "node:test";
import { locate, MissingDoctor } from "../../src/locate";
import { folderFor, program } from "../programs";

test("the setting comes first, then the Python environment, then PATH", (t) => {
  const workspace = folderFor(t);
  const at = (path: string) => program(join(workspace, path));
  const [set, inPython, onPath] = [at("own/doctor"), at("env/bin/doctor"), at("bin/doctor")];
  const hints = { setting: "", workspace, paths: [undefined, join(workspace, "bin")] };
  const python = join(workspace, "env/bin/python");
  assert.equal(locate({ ...hints, python, setting: "own/doctor" }), set);
  assert.equal(locate({ ...hints, python }), inPython);
  assert.equal(locate({ ...hints, python: join(workspace, "env") }), inPython);
  assert.equal(locate(hints), onPath);
});

test("load-doctor is preferred to another package's doctor", (t) => {
  const workspace = folderFor(t);
  program(join(workspace, "a/doctor"));
  const ours = program(join(workspace, "b/load-doctor"));
  assert.equal(locate({ setting: "", workspace, paths: [`${workspace}/a:${workspace}/b`] }), ours);
});

test("a wrong setting is reported, and not passed over", (t) => {
  const workspace = folderFor(t);
  program(join(workspace, "doctor"));
  assert.throws(() => locate({ setting: "./", workspace, paths: [workspace] }), /names \.\//);
});

test("a relative PATH entry does not count, and the error says how to install", (t) => {
  const workspace = folderFor(t);
  program(join(workspace, "doctor"));
  assert.throws(
    () => locate({ setting: "", workspace, paths: [relative(".", workspace)] }),
    (error) => error instanceof MissingDoctor && /pipx install/.test(error.message),
  );
});
