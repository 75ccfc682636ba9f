import assert from "node:assert/strict";
import { test } from "node:test";
import { offerServer } from "../../src/agents";
import { Doctor } from "../../src/doctor";

class Definition {
  constructor(
    readonly label: string,
    readonly command: string,
    readonly args: string[],
  ) {}
}

const Uri = { file: (path: string) => `file://${path}` };
const api = {
  Uri,
  McpStdioServerDefinition: Definition,
  lm: {
    registerMcpServerDefinitionProvider: (
      _: string,
      provider: { provideMcpServerDefinitions(): Promise<unknown[]> },
    ) => provider,
  },
};

test("the server runs in the workspace, with no consent given beforehand", async () => {
  const provider = offerServer(api, async () => new Doctor("/bin/doctor", { cwd: "/srv" }));
  const [server] = (await provider?.provideMcpServerDefinitions()) ?? [];
  const expected = { label: "load-doctor", command: "/bin/doctor", args: ["mcp"] };
  assert.deepEqual({ ...(server as object) }, { ...expected, cwd: "file:///srv" });
});

test("nothing is offered without a doctor, or by an older editor", async () => {
  const missing = () => Promise.reject(new Error("not found"));
  assert.deepEqual(await offerServer(api, missing)?.provideMcpServerDefinitions(), []);
  assert.equal(offerServer({ Uri }, missing), undefined);
});
