// Draws a control-flow graph: blocks of instructions over a picture of their edges.

import { create } from "../dom.js";
import type { Block, Edge, Graph, Point } from "./layout.js";
import { drawLines } from "./listing.js";

/** Any smaller, and the instructions could not be read. */
const LEAST_ZOOM = 0.75;
const ARROW_HEAD = "M 0 0 L -7 -3.5 L -7 3.5 Z";

/** It shrinks towards `availableWidth`. */
export function drawGraph({ width, height, blocks, edges }: Graph, availableWidth: number) {
  const picture = createSvg("svg", { width, height, "aria-hidden": "true" });
  picture.append(...edges.map(drawEdge));
  const graph = create("div", "graph", picture, ...blocks.map(drawBlock));
  graph.style.width = `${width}px`;
  graph.style.zoom = String(Math.max(LEAST_ZOOM, Math.min(1, availableWidth / width)));
  return graph;
}

export function drawLegend(): HTMLElement {
  const kinds = { true: "true", false: "false", panic: "panic", back: "loop" };
  const items = Object.entries(kinds).map(([kind, label]) => create("span", kind, label));
  return create("p", "legend", ...items);
}

function drawBlock({ name, lines, x, y, width, height }: Block): HTMLElement {
  const code = drawLines(lines);
  // A long instruction is cut off at the edge of the block.
  for (const row of code.querySelectorAll("div")) row.title = row.textContent;
  const block = create("div", "block", create("b", "", name), code);
  block.style.cssText = `left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`;
  return block;
}

function drawEdge({ from, to, kind, goesBack, points }: Edge): SVGElement {
  const group = createSvg("g", { class: `edge ${kind}`, "data-from": from, "data-to": to });
  group.classList.toggle("back", goesBack);
  const [bend, tip] = points.slice(-2);
  if (!bend || !tip) return group;
  const degrees = (Math.atan2(tip.y - bend.y, tip.x - bend.x) * 180) / Math.PI;
  const transform = `translate(${tip.x} ${tip.y}) rotate(${degrees})`;
  group.append(
    createSvg("path", { d: curveThrough(points) }),
    createSvg("path", { class: "head", d: ARROW_HEAD, transform }),
  );
  return group;
}

/** Each inner point pulls on the curve between the middles of its two segments. */
function curveThrough(points: Point[]): string {
  const commands = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (!next) return `L ${x} ${y}`;
    const middle = `${(x + next.x) / 2} ${(y + next.y) / 2}`;
    return index === 0 ? `M ${x} ${y} L ${middle}` : `Q ${x} ${y} ${middle}`;
  });
  return commands.join(" ");
}

function createSvg(tag: string, attributes: Record<string, string | number>): SVGElement {
  const created = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) created.setAttribute(name, String(value));
  return created;
}
