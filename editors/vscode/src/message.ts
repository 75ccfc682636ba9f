const LONGEST = 300;

/** One short line. VS Code would turn `[text](command:...)` in a notification into a link. */
export function inert(text: string): string {
  const line = text.replace(/\s+/g, " ").replaceAll("](", "] (").trim();
  return line.length > LONGEST ? `${line.slice(0, LONGEST)}…` : line;
}
