// Everything that a draft or a link holds. A change to this shape needs a new version of both.

import type { Project } from "nytrix";

export const ENTRY = "main.ny";
export const MAX_FILES = 50;
const LEVELS = [0, 1, 2, 3] as const;

export interface SourceFile {
  name: string;
  text: string;
}

/** Lines count from 1. */
export interface SourceLine {
  file: string;
  line: number;
}

export interface Work {
  /** One of them is the entry. */
  files: SourceFile[];
  args: string;
  stdin: string;
  optLevel: (typeof LEVELS)[number];
}

export function workOf(text: string): Work {
  return { files: [{ name: ENTRY, text }], args: "", stdin: "", optLevel: 2 };
}

export function projectOf(files: SourceFile[]): Project {
  return { files: Object.fromEntries(files.map(({ name, text }) => [name, text])), entry: ENTRY };
}

/** Says why a new file cannot have this name, if it cannot. */
export function nameProblem(name: string, taken: string[]): string | undefined {
  if (taken.includes(name)) return "Another file has this name.";
  if (name.length > 100) return "Use at most 100 characters.";
  const isPlainPath = name.split("/").every((part) => !["", ".", ".."].includes(part));
  if (!isPlainPath || /[\\\p{Cc}]/u.test(name)) return "Use a path such as lib/shapes.ny.";
  return undefined;
}

/** Throws unless `json` is whole and valid. */
export function parseWork(json: string): Work {
  const { files, args, stdin, optLevel } = JSON.parse(json);
  if (!Array.isArray(files) || files.length > MAX_FILES) throw new Error("bad list of files");
  if (!LEVELS.includes(optLevel)) throw new Error("bad optimization level");

  const names: string[] = [];
  for (const { name } of files) {
    if (nameProblem(string(name), names)) throw new Error("bad file name");
    names.push(name);
  }
  if (!names.includes(ENTRY)) throw new Error(`no ${ENTRY}`);
  return {
    files: files.map(({ name, text }) => ({ name, text: string(text) })),
    args: string(args),
    stdin: string(stdin),
    optLevel,
  };
}

/** Splits at spaces, except between quotes. A quote that is not closed is an ordinary character. */
export function splitArguments(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

function string(value: unknown): string {
  if (typeof value !== "string") throw new Error("expected a string");
  return value;
}
