/** A result as a page with no script. */

import { type Html, html } from "./html";
import { type Finding, type Fix, type Result, rootError } from "./result";

export const FIX_COMMAND = "loadDoctor.fixShown";

export interface Frame {
  stylesheet: string;
  cspSource: string;
  canFix: boolean;
}

const TITLES: Record<string, string> = {
  explained: "Why it did not load",
  "will-fail": "Why it does not load",
  ok: "Nothing known stops this launch",
  "out-of-scope": "This is no failure to load",
};
const DIFF_LINES: [RegExp, string][] = [
  [/^(?:--- |\+\+\+ |@@)/, "file"],
  [/^\+/, "added"],
  [/^-/, "removed"],
];

export function page(result: Result, frame: Frame): string {
  const { engine, findings, edits, similar, needs, notes } = result;
  const error = rootError(result);
  const action = html`<a class="button" href="command:${FIX_COMMAND}">Fix in a terminal</a>`;
  return html`<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${frame.cspSource}">
<link rel="stylesheet" href="${frame.stylesheet}">
<title>Load Doctor</title>
</head>
<body>
<header>
<h1>${TITLES[result.status] ?? "The cause is not known"}</h1>
<span class="quiet">${engine?.name} ${engine?.version}</span>
${frame.canFix && action}
</header>
${error && html`<pre class="root">${error}</pre>`}
${findings.map(findingPart)}
${edits && html`<h3>In your own files</h3>${diffPart(edits)}`}
${list("What would help", needs)}
${list("Notes", notes)}
${list(
  "Similar issues",
  similar.map(({ title, url }) => link(title, url)),
)}
</body>
</html>`.markup;
}

function findingPart(finding: Finding): Html {
  const { severity, confidence, code, cause, evidence, fixes, links } = finding;
  return html`<section class="${severity}">
<p class="quiet"><span class="badge">${confidence}</span> ${severity} · ${code}</p>
<h2>${cause}</h2>
<dl>${evidence.map(evidencePart)}</dl>
${fixes.map(fixPart)}
${links.map((url) => html`<p>${link(url, url)}</p>`)}
</section>`;
}

function evidencePart(line: string): Html {
  const [, where, what] = /^(?:([^\s:]{1,40}): )?(.*)$/s.exec(line) ?? [];
  return html`<dt>${where}</dt><dd>${what}</dd>`;
}

function fixPart({ safety, summary, diff, command }: Fix, index: number): Html {
  const change = diff ? diffPart(diff) : command && html`<pre>${command}</pre>`;
  const label = index ? "Or" : "Fix";
  return html`<p><b>${label}</b> <span class="quiet">(${safety})</span> ${summary}</p>${change}`;
}

function diffPart(diff: string): Html {
  const lines = diff.split("\n").map((line) => {
    const kind = DIFF_LINES.find(([start]) => start.test(line))?.[1];
    return html`<span class="${kind}">${line}</span>`;
  });
  return html`<pre class="diff">${lines}</pre>`;
}

function link(text: string, url: string | null): Html {
  return url && /^https?:\/\//.test(url) ? html`<a href="${url}">${text}</a>` : html`${text}`;
}

function list(title: string, items: (Html | string)[]): Html | false {
  const entries = items.map((item) => html`<li>${item}</li>`);
  return items.length > 0 && html`<h3>${title}</h3><ul>${entries}</ul>`;
}
