// The tour and the examples. The longer examples are those of the repository's own folder.

import { ENTRY, type Work, workOf } from "../project/index.js";

export interface Example {
  title: string;
  /** Its address, which stays the same from release to release. */
  fragment: string;
  work: Work;
}

const texts = import.meta.glob<string>(["./**/*.ny", "../../../examples/**/*.{ny,txt}"], {
  query: "?raw",
  import: "default",
  eager: true,
});
const REPOSITORY = "../../../examples";

function read(path: string): string {
  const text = texts[path];
  if (text === undefined) throw new Error(`there is no example ${path}`);
  return text;
}

function example(title: string, path: string, rest: Partial<Work> = {}): Example {
  const fragment = `#example=${title.toLowerCase().replaceAll(" ", "-")}`;
  return { title, fragment, work: { ...workOf(read(path)), ...rest } };
}

const ledgerFiles = [ENTRY, "journal.ny", "money.ny", "reports.ny", "books.txt"].map((name) => ({
  name,
  text: read(`${REPOSITORY}/ledger/${name}`),
}));

export const welcome = workOf(read("./welcome.ny"));

export const tour = [
  example("Values", "./tour/values.ny"),
  example("Functions and types", "./tour/functions.ny"),
  example("Collections", "./words.ny"),
  example("Structs", "./tour/structs.ny"),
  example("Enums and match", "./shapes.ny"),
  example("Errors", "./tour/errors.ny"),
  example("Input and arguments", "./tour/input.ny", { args: "Ada", stdin: "3\n4\n5\n" }),
];

export const examples = [
  example("Welcome", "./welcome.ny"),
  example("Bricks", "./bricks.ny"),
  example("Fireworks", "./fireworks.ny"),
  example("Mandelbrot set", "./mandelbrot.ny"),
  example("Terminal colours", "./colours.ny"),
  example("Big numbers", `${REPOSITORY}/big_numbers.ny`),
  example("Build system", `${REPOSITORY}/build_system.ny`),
  example("Huffman", `${REPOSITORY}/huffman.ny`),
  example("Ledger", `${REPOSITORY}/ledger/${ENTRY}`, { files: ledgerFiles }),
  example("Lisp", `${REPOSITORY}/lisp.ny`),
  example("Markdown", `${REPOSITORY}/markdown.ny`),
  example("Maze", `${REPOSITORY}/maze.ny`),
  example("Raytracer", `${REPOSITORY}/raytracer.ny`),
  example("Stack machine", `${REPOSITORY}/stack_machine.ny`),
  example("Sudoku", `${REPOSITORY}/sudoku.ny`),
];
