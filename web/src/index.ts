// The entry `nytrix`. Importing it loads nothing: the compiler is fetched when it is first needed.

export { check, compile, format, frontend, inspect, specialize } from "./compile.js";
export { evaluate } from "./evaluate.js";
export { initialize } from "./loader.js";
export * from "./runtime.js";
export * from "./session/index.js";
export type * from "./types.js";

/** The version of this package, and of the compiler in it. */
export const version: string = "0.1.0";
