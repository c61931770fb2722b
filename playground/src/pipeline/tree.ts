// Makes an outline of the syntax tree, which the compiler prints with every bracket and empty field.

import { ENTRY } from "../project/index.js";
import type { Line } from "./line.js";

const INDENT = 4;
const CLOSING = /^[\])}],?$/;
const EMPTY_FIELD = /^None$|^\w+: (None|false|\[\])$|^pointers: 0$/;
/** Labels that say nothing about the one node that they hold. */
const WRAPPER = /^(Some|Parsed|Stmt|Expr|Step|)$/;

interface Node {
  /** The name of its field with a colon and a space, or "". */
  field: string;
  label: string;
  children: Node[];
  /** Where it starts in the source, in bytes. */
  offset?: number | undefined;
}

/** Of the function `name` if the file declares just one such, or else of the whole file. */
export function outline(dump: string, source: string, name: string): Line[] {
  const statements = parse(dump).flatMap(({ children }) => children.map(simplify));
  const declares = ({ label, children }: Node) =>
    label === "Function" && children.some((it) => it.field + it.label === `name: \`${name}\``);
  const declarations = statements.filter(declares);

  const lineOf = lineFinder(source);
  const lines: Line[] = [];
  const add = (node: Node, depth: number, outer: number | undefined) => {
    const offset = node.offset ?? outer;
    const text = "  ".repeat(depth) + node.field + node.label;
    lines.push(
      offset === undefined ? { text } : { text, source: { file: ENTRY, line: lineOf(offset) } },
    );
    for (const child of node.children) add(child, depth + 1, offset);
  };
  for (const node of declarations.length === 1 ? declarations : statements) add(node, 0, undefined);
  return lines;
}

function parse(dump: string): Node[] {
  const levels: Node[][] = [[]];
  for (const line of dump.split("\n")) {
    const text = line.trimStart();
    const content = text.replace(/ ?[{([]$|,$/, "");
    if (!text || CLOSING.test(text) || EMPTY_FIELD.test(content)) continue;
    const [, name, label = content] = /^(\w+):(?: |$)(.*)$/s.exec(content) ?? [];
    const node = { field: name ? `${name}: ` : "", label, children: [] };
    const depth = (line.length - text.length) / INDENT;
    levels[depth]?.push(node);
    levels[depth + 1] = node.children;
  }
  return levels[0] ?? [];
}

function simplify({ field, label, children: all }: Node): Node {
  const span = all.find((child) => child.field === "span: ");
  const children = all
    .filter((child) => child !== span)
    // A list with no name adds nothing to its items.
    .flatMap((child) => (child.field + child.label === "" ? child.children : [child]))
    .map(simplify);
  const offset = span
    ? Number.parseInt(span.label, 10)
    : children.find((child) => child.offset !== undefined)?.offset;

  if (label === "Str" || label === "Text") {
    const bytes = Uint8Array.from(children, (child) => Number(child.label));
    const text = JSON.stringify(new TextDecoder().decode(bytes));
    return { field, label: `${label} ${text}`, children: [], offset };
  }
  const [only, second] = children;
  if (!only || second) return { field, label, children, offset };
  const isUnnamed = only.field === "" || only.field === "kind: ";
  const isRedundant = WRAPPER.test(label) || only.label.split(" ")[0] === label;
  if (isUnnamed && isRedundant) return { ...only, field, offset };
  if (only.children.length > 0) return { field, label, children, offset };
  return { field, label: `${label} ${only.label}`, children: [], offset };
}

function lineFinder(source: string): (offset: number) => number {
  const bytes = new TextEncoder().encode(source);
  const lines = new Uint32Array(bytes.length + 1).fill(1);
  for (const [index, byte] of bytes.entries()) {
    lines[index + 1] = (lines[index] ?? 1) + Number(byte === 10);
  }
  return (offset) => lines[offset] ?? 1;
}
