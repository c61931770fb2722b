// The flags, which are a few of `ny`'s. Whatever follows the file belongs to the program.

import { parseArgs } from "node:util";
import type { CompileOptions } from "../types.js";
import { Failure } from "./failure.js";

export const HELP = `Compiles a Nytrix program to WebAssembly, and runs it.

Usage: nytrix [FLAGS] FILE [ARGUMENTS...]

FILE is a source file, a compiled module, or - for standard input.

Flags:
  -o PATH        Write the module instead of running it; - is standard output
  -O0 to -O3     The optimization level; the default is -O2
  -h, --help     Print this help
  -V, --version  Print the version
`;

export interface Job {
  file: string;
  args: string[];
  output: string | undefined;
  optLevel: CompileOptions["optLevel"];
}

const LEVELS = [0, 1, 2, 3] as const;

export function parseCommandLine(words: string[]): Job | "help" | "version" {
  const options = { o: { type: "string" }, O: { type: "string" } } as const;
  const { tokens } = parseArgs({ args: words, options, strict: false, tokens: true });
  let output: Job["output"];
  let optLevel: Job["optLevel"];
  for (const token of tokens) {
    if (token.kind === "positional") {
      return { file: token.value, args: words.slice(token.index + 1), output, optLevel };
    }
    if (token.kind !== "option") continue;
    switch (token.rawName) {
      case "-h":
      case "--help":
        return "help";
      case "-V":
      case "--version":
        return "version";
      case "-o":
        output = token.value;
        if (!output) throw Failure.usage("`-o` needs a path");
        break;
      case "-O":
        optLevel = LEVELS.find((level) => String(level) === token.value);
        if (optLevel === undefined) throw Failure.usage("the levels are -O0 to -O3");
        break;
      default:
        throw Failure.usage(`there is no flag \`${words[token.index]}\``);
    }
  }
  throw Failure.usage("no program: give a FILE, or `-`");
}
