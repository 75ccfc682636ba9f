const HEAD = 32_000;
const TAIL = 256_000;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the terminal's escapes
const ESCAPES = /\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b\[[0-?]*[ -/]*[@-~]/g;

/** A command's output, bounded: the start names the version and the flags, the end the error. */
export class Transcript {
  private head = "";
  private tail = "";
  private cut = false;

  add(chunk: string): void {
    const room = HEAD - this.head.length;
    this.head += chunk.slice(0, room);
    this.tail += chunk.slice(room);
    if (this.tail.length > 2 * TAIL) {
      this.tail = this.tail.slice(-TAIL);
      this.cut = true;
    }
  }

  text(): string {
    const joined = this.head + (this.cut ? "\n" : "") + this.tail;
    return joined.replace(ESCAPES, "").replaceAll("\r\n", "\n").trim();
  }
}
