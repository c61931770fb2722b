// The entry `nytrix/runtime`: runs compiled modules, and never loads the compiler.

export { Panic } from "./embed/bridge.js";
export { type Instance, type InstantiateOptions, instantiate } from "./embed/instantiate.js";
export type { Ending } from "./host/execute.js";
export type { Capability } from "./host/imports.js";
export type { Stream } from "./host/output.js";
export type { ImportReplacer } from "./host/replacement.js";
export { type RunOptions, type RunResult, run } from "./host/run.js";
