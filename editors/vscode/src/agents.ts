/** Offers `doctor mcp` to the editor's own agent. */

import type { Doctor } from "./doctor";

/** VS Code has this from 1.101. The extension also runs on older releases. */
export interface McpApi<Folder, Registration> {
  lm?: {
    registerMcpServerDefinitionProvider?(
      id: string,
      provider: { provideMcpServerDefinitions(): Promise<unknown[]> },
    ): Registration;
  };
  McpStdioServerDefinition?: new (label: string, command: string, args: string[]) => object;
  Uri: { file(path: string): Folder };
}

/** The server gets no --yes, so the editor asks the user about each launch and each change. */
export function offerServer<Folder, Registration>(
  api: McpApi<Folder, Registration>,
  find: () => Promise<Doctor | undefined>,
): Registration | undefined {
  const Definition = api.McpStdioServerDefinition;
  if (!Definition) return undefined;
  return api.lm?.registerMcpServerDefinitionProvider?.("loadDoctor.mcp", {
    async provideMcpServerDefinitions() {
      const doctor = await find().catch(() => undefined);
      if (!doctor) return [];
      const definition = new Definition("load-doctor", doctor.program, ["mcp"]);
      return [Object.assign(definition, { cwd: api.Uri.file(doctor.place.cwd) })];
    },
  });
}
