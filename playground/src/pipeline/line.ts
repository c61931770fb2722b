import type { SourceLine } from "../project/index.js";

/** A line of a stage, with the line of the program that it came from. */
export interface Line {
  text: string;
  source?: SourceLine;
}
