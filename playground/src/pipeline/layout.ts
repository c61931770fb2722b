// Finds the blocks and edges in a function's text, and places them. Lengths are in pixels.

import { Graph as Layered, layout } from "@dagrejs/dagre";
import type { Line } from "./line.js";

/** The time to place them grows faster than their number. */
export const MAX_BLOCKS = 300;
const LINE_HEIGHT = 16;
/** Of the widest monospace fonts, at the size that the style sheet gives. */
const CHARACTER_WIDTH = 6.7;
/** For the number of the source line, and the padding. */
const MARGIN_CHARACTERS = 7;
const MAX_CHARACTERS = 44;
const VERTICAL_PADDING = 10;
const GAP = 24;

export interface Point {
  x: number;
  y: number;
}

/** Its point is its top left corner. */
export interface Block extends Point {
  name: string;
  lines: Line[];
  width: number;
  height: number;
}

export interface Edge {
  from: string;
  to: string;
  kind: "always" | "true" | "false" | "panic";
  /** Blocks are numbered in reverse postorder, so an edge to an earlier one closes a loop. */
  goesBack: boolean;
  points: Point[];
}

export interface Graph {
  width: number;
  height: number;
  blocks: Block[];
  edges: Edge[];
}

/** For each terminator, the kinds of its edges in the order that it names their blocks. */
const EDGE_KINDS: Record<string, Edge["kind"][]> = {
  jump: ["always"],
  branch: ["true", "false"],
  unwind: ["always", "panic"],
};

/** Gives nothing for a function with too many blocks. */
export function layOut(code: Line[]): Graph | undefined {
  const blocks = findBlocks(code);
  if (blocks.length > MAX_BLOCKS) return undefined;
  const edges = blocks.flatMap(findEdges);

  const whole = { width: 0, height: 0, ranksep: 30, nodesep: GAP, marginx: GAP, marginy: 8 };
  const layered = new Layered({ multigraph: true }).setGraph(whole);
  for (const block of blocks) layered.setNode(block.name, block);
  // Turned round, an edge that goes back leaves the top of its loop above the rest.
  for (const [index, edge] of edges.entries()) {
    if (edge.from === edge.to) continue;
    const [upper, lower] = edge.goesBack ? [edge.to, edge.from] : [edge.from, edge.to];
    layered.setEdge(upper, lower, edge, String(index));
  }
  // This fills in the centre of each block, the points of each edge, and the whole size.
  layout(layered);

  for (const block of blocks) {
    block.x -= block.width / 2;
    block.y -= block.height / 2;
  }
  for (const edge of edges) {
    if (edge.from === edge.to) edge.points = loopBeside(layered.node(edge.from));
    else if (edge.goesBack) edge.points.reverse();
  }
  return { width: whole.width, height: whole.height, blocks, edges };
}

/** It fits in the gap between two blocks. */
function loopBeside({ x, y, width, height }: Omit<Block, "name" | "lines">): Point[] {
  const [right, top, bottom] = [x + width, y + LINE_HEIGHT / 2, y + height - LINE_HEIGHT / 2];
  return [
    { x: right, y: bottom },
    { x: right + GAP - 4, y: bottom },
    { x: right + GAP - 4, y: top },
    { x: right, y: top },
  ];
}

function findBlocks(code: Line[]): Block[] {
  const found = new Map<string, Line[]>();
  let lines: Line[] = [];
  for (const line of code) {
    if (/^b\d+:/.test(line.text)) {
      lines = [];
      found.set(line.text.replace(/:.*/, ""), lines);
    } else if (line.text.startsWith(" ")) {
      lines.push({ ...line, text: line.text.trimStart() });
    }
  }
  return Array.from(found, ([name, lines]) => {
    const longest = Math.min(Math.max(...lines.map(({ text }) => text.length)), MAX_CHARACTERS);
    const width = Math.ceil((longest + MARGIN_CHARACTERS) * CHARACTER_WIDTH);
    const height = (lines.length + 1) * LINE_HEIGHT + VERTICAL_PADDING;
    return { name, lines, width, height, x: 0, y: 0 };
  });
}

function findEdges({ name: from, lines }: Block): Edge[] {
  const [terminator = "", ...operands] = lines.at(-1)?.text.split(/,? /) ?? [];
  const targets = operands.filter((operand) => /^b\d+$/.test(operand));
  return targets.map((to, index) => ({
    from,
    to,
    kind: EDGE_KINDS[terminator]?.[index] ?? "always",
    goesBack: Number(to.slice(1)) <= Number(from.slice(1)),
    points: [],
  }));
}
