// Builds HTML in which every value is text, unless it is HTML that was built here.

import { escapeControls } from "../output/text.js";

export class Html {
  constructor(readonly text: string) {}
}

export type Content = Html | string | number | undefined | false | readonly Content[];

function render(content: Content): string {
  if (content instanceof Html) return content.text;
  if (Array.isArray(content)) return content.map(render).join("");
  if (content === undefined || content === false) return "";
  return escapeControls(String(content), "\n\t").replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

export function html(pieces: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(pieces.map((piece, at) => piece + render(values[at])).join(""));
}

/** A titled table, or nothing if it has no rows. */
export function section(title: string, heads: readonly string[], rows: readonly Content[][]): Content {
  if (rows.length === 0) return undefined;
  const body = rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>\n`);
  return html`<section><h2>${title}</h2><table>
<thead><tr>${heads.map((head) => html`<th>${head}</th>`)}</tr></thead>
<tbody>${body}</tbody></table></section>\n`;
}

/** A bar whose length is the value's share of the largest. */
export function bar(value: number, largest: number, label: string): Html {
  const percent = largest > 0 ? ((100 * value) / largest).toFixed(1) : "0";
  return html`<div class="bar"><span>${label}</span><div><i style="width:${percent}%"></i></div></div>`;
}

const STYLE = `
:root { color-scheme: light dark; --line: #8884; --soft: #8881; --accent: #3b78d8; --good: #218a4a; --bad: #cf3f33; --warn: #b97400 }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 68rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.6rem; margin-bottom: .2rem } h2 { font-size: 1.15rem; margin: 2rem 0 .5rem }
.ends { opacity: .75; margin: 0; overflow-wrap: anywhere }
.verdict { border-left: .3rem solid; background: var(--soft); padding: .7rem 1rem; margin: 1.2rem 0; font-weight: 600 }
.good { color: var(--good) } .bad { color: var(--bad) } .warn { color: var(--warn) }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .35rem .6rem; border-bottom: 1px solid var(--line); overflow-wrap: break-word; max-width: 32rem }
th { font-size: .8rem; opacity: .7 }
pre { white-space: pre-wrap; overflow-wrap: anywhere; background: var(--soft); padding: .5rem; margin: .3rem 0; font-size: .8rem }
summary { cursor: pointer; opacity: .7; font-size: .85rem }
.bar { display: flex; gap: .5rem; align-items: center; min-width: 11rem }
.bar span { width: 5.5rem; text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
.bar div { flex: 1 } .bar i { display: block; height: .7rem; min-width: 1px; background: var(--accent); border-radius: 2px }`;

/** A whole page, which may load nothing. */
export function page(title: string, body: Content): string {
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title><style>${new Html(STYLE)}</style></head>
<body><h1>${title}</h1>
${body}</body></html>\n`.text;
}
