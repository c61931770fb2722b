// Compares a function before and after a pass.

import { diffArrays, structuredPatch } from "diff";
import type { Line } from "./line.js";

/** Finding the shortest diff takes quadratic time. */
const MAX_EDITS = 1000;
/** A value, block or slot. The first alternative passes over the names of functions and globals. */
const NAME = /@\S+|\b([vbs])\d+\b/g;
const DEFINITION = /^\s*(?:slot )?([vbs]\d+):/;

/** Gives hunks of lines that start with `+`, `-` or a space. */
export function diff(before: Line[], after: Line[]): Line[][] {
  const renamed = renumber(before, after);
  const textOf = (lines: Line[]) => lines.map(({ text }) => `${text}\n`).join("");
  const options = { context: 2, maxEditLength: MAX_EDITS };
  const patch = renamed && structuredPatch("", "", textOf(renamed), textOf(after), "", "", options);
  if (!patch) return [markAll("-", before), markAll("+", after)].filter((hunk) => hunk.length > 0);
  return patch.hunks.map(({ oldStart, newStart, lines }) => {
    let [old, current] = [oldStart - 1, newStart - 1];
    return lines.map((text) => {
      const original = text.startsWith("-") ? before[old] : after[current];
      if (!text.startsWith("+")) old++;
      if (!text.startsWith("-")) current++;
      return { ...original, text };
    });
  });
}

/**
 * Each dump numbers from 0, so to remove one value would change every later line. This gives
 * `before` the numbers of `after`, and a prime to what is gone. A wrong pairing can only make the
 * diff longer, since no two names become one.
 */
function renumber(before: Line[], after: Line[]): Line[] | undefined {
  const shapes = (lines: Line[]) =>
    lines.map(({ text }) => text.replace(NAME, (whole, letter) => letter ?? whole));
  const runs = diffArrays(shapes(before), shapes(after), { maxEditLength: MAX_EDITS });
  if (!runs) return undefined;

  const names = new Map<string, string>();
  const definedBy = (line: Line | undefined) => DEFINITION.exec(line?.text ?? "")?.[1];
  let [old, current] = [0, 0];
  for (const { added, removed, count } of runs) {
    for (let index = 0; index < count && !added && !removed; index++) {
      const [from, to] = [definedBy(before[old + index]), definedBy(after[current + index])];
      if (from && to) names.set(from, to);
    }
    if (!added) old += count;
    if (!removed) current += count;
  }
  const rename = (name: string, letter?: string) =>
    letter ? (names.get(name) ?? `${name}′`) : name;
  return before.map((line) => ({ ...line, text: line.text.replace(NAME, rename) }));
}

function markAll(sign: string, lines: Line[]): Line[] {
  return lines.map((line) => ({ ...line, text: sign + line.text }));
}
