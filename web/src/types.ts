/** A program: the text of one file, which is called `main.ny`, or several files. */
export type Source = string | Project;

export interface Project {
  /** Contents by path. Folders are separated by `/`. */
  files: Readonly<Record<string, string | Uint8Array>>;
  /** The path of the file to compile. */
  entry: string;
}

/** The bytes that `frontend` gives, in place of source. */
export interface FrozenInput {
  module: Uint8Array;
}

export interface CompileOptions {
  /** Makes a formula of the entry file. These are the names that a session gives, with their types. */
  bindings?: Readonly<Record<string, string>> | undefined;
  /** Lets a session keep `timeoutMs`. The module then runs only in a session, as a formula does. */
  interruptible?: boolean | undefined;
  /** The default is `wasm32`, which `run` runs. `wasm32-wasi` makes a command for a WASI host. */
  target?: "wasm32" | "wasm32-wasi" | undefined;
  /** The default is 2. */
  optLevel?: 0 | 1 | 2 | 3 | undefined;
  /** As `ny --strict-types`. */
  strictTypes?: boolean | undefined;
  /** Whether the ownership analysis runs, and whether what it finds is a warning or an error. */
  ownership?: "off" | "warn" | "deny" | undefined;
  /** As `ny --safe-mode`. It implies `strictTypes` and `ownership: "deny"`. */
  safeMode?: boolean | undefined;
  /** The stages to show in the result. */
  dumps?: readonly (keyof Dumps)[] | undefined;
  /** In the dumps of NYIR, an instruction whose source line is known ends in `; FILE:LINE`. */
  sourceLines?: boolean | undefined;
}

export interface InitializeOptions {
  /** The compiler's own module. The default is the file that comes with this package. */
  wasm?: string | URL | BufferSource | WebAssembly.Module | undefined;
}

export interface CheckResult {
  /** False if any diagnostic is an error. */
  ok: boolean;
  diagnostics: Diagnostic[];
  /** Those that were asked for, as far as the build got. */
  dumps: Dumps;
}

export type CompileResult = CheckResult &
  (
    | {
        ok: true;
        wasm: Uint8Array<ArrayBuffer>;
        imports: Import[];
        /** The text of a `.d.ts` file, with the types `Exports`, `Host` and `Types`. */
        dts: string;
      }
    | { ok: false; wasm?: undefined; imports?: undefined; dts?: undefined }
  );

export type FrontendResult = CheckResult &
  ({ ok: true; module: Uint8Array<ArrayBuffer> } | { ok: false; module?: undefined });

export interface Assumptions {
  /** For an untyped binding `NAME`, or an export's parameter `FUNCTION.NAME`. */
  types?: Readonly<Record<string, string>> | undefined;
  /** For bindings. */
  values?: Readonly<Record<string, number | bigint | boolean | string>> | undefined;
}

export type FormatResult = { diagnostics: Diagnostic[] } & (
  | { ok: true; text: string }
  | { ok: false; text?: undefined }
);

/** A function that a module needs from its host. */
export interface Import {
  module: string;
  name: string;
}

/** Text for people to read. Its format may change in any version. */
export interface Dumps {
  /** Of the entry file. */
  tokens: string | undefined;
  /** Of the entry file. */
  ast: string | undefined;
  /** NYIR as lowering left it. */
  rawNyir: string | undefined;
  passes: Pass[] | undefined;
  /** NYIR as the backend receives it. */
  nyir: string | undefined;
  /** The control-flow graphs of `nyir`, for Graphviz. */
  cfg: string | undefined;
  wat: string | undefined;
}

export interface Pass {
  name: string;
  before: Counts;
  after: Counts;
  /** The module after the pass. */
  nyir: string;
}

export interface Counts {
  instructions: number;
  values: number;
  blocks: number;
}

export interface Diagnostic {
  /** A stable code, such as `E0201`. */
  code: string;
  severity: "error" | "warning" | "note";
  message: string;
  /** Undefined when no source is at fault, as for an entry file that is not there. */
  file: string | undefined;
  /** Undefined unless `file` is one that the caller gave. */
  range: Range | undefined;
  /** Other places that explain it. */
  related: Related[];
  notes: string[];
  fix: Fix | undefined;
  /** All of the above as plain text, with the source lines marked. */
  rendered: string;
}

export interface Related {
  message: string;
  file: string;
  /** Undefined for a file of the standard library. */
  range: Range | undefined;
}

/** An edit that resolves a diagnostic. */
export interface Fix {
  file: string;
  range: Range;
  replacement: string;
}

/** `source.slice(start.offset, end.offset)` is its text. */
export interface Range {
  start: Position;
  end: Position;
}

/** A place in a file. Offsets and columns count UTF-16 code units, as JavaScript strings do. */
export interface Position {
  /** From 0. */
  offset: number;
  /** From 1. */
  line: number;
  /** From 1. */
  column: number;
}

export interface Place {
  /** The default is the entry file. */
  file?: string | undefined;
  /** In UTF-16 code units. */
  offset: number;
}

export interface Inspection {
  /** The name at the place: its declaration with inferred types, and its docstring or "". */
  hover: { range: Range; signature: string; docs: string } | undefined;
  /** Where that name is declared, unless that is in the standard library. */
  definition: { file: string; range: Range } | undefined;
  /** The names that could stand there, nearest first, whatever has been typed so far. */
  completions: { name: string; detail: string }[];
}
