// What `run` and `instantiate` both give a program: arguments, input and somewhere to write.

import { arrayOf, objectOfStrings, type Rule, textOrBytes, toBytes } from "../options.js";
import { CAPABILITIES, type Capability, type FolderContents, type Process } from "./imports.js";
import type { OutputListener } from "./output.js";

export interface ProcessOptions {
  /** The arguments that follow the program's name. */
  args?: readonly string[] | undefined;
  /** The environment variables. The default is none. */
  env?: Readonly<Record<string, string>> | undefined;
  /** All of standard input. */
  stdin?: string | Uint8Array | undefined;
  /** The files that the program reaches, and changes in place. The default is none. */
  folder?: FolderContents | undefined;
  /** Receives output while the program runs. */
  onOutput?: OutputListener | undefined;
  /** What the module may import besides `core`. The default is everything. */
  capabilities?: readonly Capability[] | undefined;
}

const PROGRAM_NAME = "main";

export const PROCESS_RULES: Record<keyof ProcessOptions, Rule> = {
  args: {
    expected: "an array of strings",
    accepts: (value) => Array.isArray(value) && value.every((item) => typeof item === "string"),
  },
  env: objectOfStrings,
  stdin: textOrBytes,
  folder: { expected: "a Map", accepts: (value) => value instanceof Map },
  onOutput: { expected: "a function", accepts: (value) => typeof value === "function" },
  capabilities: arrayOf(CAPABILITIES),
};

export function newProcess(options: ProcessOptions, output: Process["output"]): Process {
  return {
    args: [PROGRAM_NAME, ...(options.args ?? [])].map(toBytes),
    env: Object.entries(options.env ?? {}).map((variable) => toBytes(variable.join("="))),
    unreadInput: toBytes(options.stdin ?? ""),
    folder: options.folder,
    output,
  };
}
