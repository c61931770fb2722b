// Draws what each pass did to a function.

import { create } from "../dom.js";
import type { Line } from "./line.js";
import { drawLines } from "./listing.js";
import type { PassChange } from "./stages.js";

const LINE_CLASSES: Record<string, string> = { "+": "added", "-": "removed" };

export function drawPasses(passes: PassChange[]): HTMLElement[] {
  const rows: HTMLElement[] = [];
  let unchanged: HTMLElement | undefined;
  for (const pass of passes) {
    if (pass.hunks.length > 0) {
      rows.push(drawChange(pass));
      unchanged = undefined;
      continue;
    }
    if (!unchanged) {
      unchanged = create("details", "unchanged", create("summary", ""));
      rows.push(unchanged);
    }
    unchanged.append(create("div", "heading", pass.name, drawCounts(pass)));
    const count = unchanged.childElementCount - 1;
    unchanged.firstElementChild?.replaceChildren(
      `${count} ${count === 1 ? "pass" : "passes"} without a change`,
    );
  }
  return rows;
}

function drawChange(pass: PassChange): HTMLElement {
  const count = (sign: string) => pass.hunks.flat().filter(({ text }) => text[0] === sign).length;
  const summary = create(
    "summary",
    "",
    create("b", "", pass.name),
    create("span", "added", `+${count("+")}`),
    create("span", "removed", `−${count("-")}`),
    drawCounts(pass),
  );
  const details = create("details", "changed", summary);
  // Most are never opened, and together they can have very many lines.
  details.addEventListener("toggle", () => details.append(...pass.hunks.map(drawHunk)), {
    once: true,
  });
  return details;
}

function drawHunk(lines: Line[]): HTMLElement {
  const hunk = drawLines(lines, (text) => LINE_CLASSES[text.charAt(0)]);
  hunk.classList.add("hunk");
  return hunk;
}

function drawCounts({ before, after }: PassChange): HTMLElement {
  const change = (unit: keyof typeof before) => `${before[unit]} → ${after[unit]} ${unit}`;
  const counts = create("span", "counts", change("instructions"));
  counts.title = `In the whole module: ${change("instructions")}, ${change("values")}, ${change("blocks")}`;
  return counts;
}
