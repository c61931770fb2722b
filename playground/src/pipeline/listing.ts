// Draws lines of code, each of which may be linked to the source line that it came from.

import { create } from "../dom.js";
import { ENTRY, type SourceLine } from "../project/index.js";
import type { Line } from "./line.js";

const sources = new WeakMap<Element, SourceLine>();

export function drawLines(
  lines: Line[],
  classOf: (text: string) => string | undefined = () => undefined,
): HTMLElement {
  const listing = create("pre", lines.some(({ source }) => source) ? "code numbered" : "code");
  let previous: SourceLine | undefined;
  for (const { text, source } of lines) {
    const row = create("div", classOf(text) ?? "", text);
    if (source) {
      sources.set(row, source);
      row.classList.add("linked");
      if (!isSameLine(source, previous)) row.prepend(drawNumber(source));
    }
    previous = source;
    listing.append(row);
  }
  return listing;
}

/** The number is the style sheet's to show, so that it is not copied with the code. */
function drawNumber({ file, line }: SourceLine): HTMLElement {
  const button = create("button", file === ENTRY ? "" : "elsewhere");
  button.dataset.line = String(line);
  button.title = `Go to ${file}:${line}`;
  button.ariaLabel = button.title;
  return button;
}

/** The source line of the row that `target` is in. */
export function sourceOf(target: EventTarget | null): SourceLine | undefined {
  const row = target instanceof Element ? target.closest(".linked") : null;
  return row ? sources.get(row) : undefined;
}

export function isSameLine(one: SourceLine, other: SourceLine | undefined): boolean {
  return one.file === other?.file && one.line === other.line;
}
