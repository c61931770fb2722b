import { customSection, importsOf } from "./binary.js";
import { declarationsOf } from "./embed/declarations.js";
import { nameOf } from "./embed/description.js";
import { typeFor } from "./embed/encode.js";
import { withCompiler } from "./loader.js";
import {
  arrayOf,
  checkOptions,
  isBytes,
  objectOfStrings,
  oneOf,
  type Rule,
  textOrBytes,
  toBytes,
  wholeNumber,
} from "./options.js";
import type {
  Assumptions,
  CheckResult,
  CompileOptions,
  CompileResult,
  FormatResult,
  FrontendResult,
  FrozenInput,
  Inspection,
  Place,
  Project,
  Source,
} from "./types.js";

const RULES: Record<keyof CompileOptions, Rule> = {
  bindings: objectOfStrings,
  interruptible: oneOf(true, false),
  target: oneOf("wasm32", "wasm32-wasi"),
  optLevel: oneOf(0, 1, 2, 3),
  strictTypes: oneOf(true, false),
  ownership: oneOf("off", "warn", "deny"),
  safeMode: oneOf(true, false),
  dumps: arrayOf(["tokens", "ast", "rawNyir", "passes", "nyir", "cfg", "wat"]),
  sourceLines: oneOf(true, false),
};

const ASSUMPTION_RULES: Record<keyof Assumptions, Rule> = {
  types: objectOfStrings,
  values: { expected: "an object", accepts: (value) => Object(value) === value },
};

const PLACE_RULES: Record<keyof Place, Rule> = {
  file: { expected: "a string", accepts: (value) => typeof value === "string" },
  offset: wholeNumber(2 ** 32 - 1),
};

/** Compiles a program to a WebAssembly module. Mistakes in it are returned, not thrown. */
export async function compile(
  source: Source | FrozenInput,
  options: CompileOptions = {},
): Promise<CompileResult> {
  const request = toRequest(source, options);
  const build = await withCompiler((compiler) => compiler.compile(request));
  if (!build.ok) return build;
  const section = customSection(build.wasm, "nytrix");
  const description = section ? JSON.parse(new TextDecoder().decode(section)) : {};
  return { ...build, imports: importsOf(build.wasm), dts: declarationsOf(description) };
}

/** Finds the mistakes that `compile` would, without the work of making a module. */
export async function check(
  source: Source | FrozenInput,
  options: CompileOptions = {},
): Promise<CheckResult> {
  const request = toRequest(source, options);
  return withCompiler((compiler) => compiler.check(request));
}

/** Checks a program and freezes it, so that `compile` needs neither its source nor the front end. */
export async function frontend(
  source: Source,
  options: CompileOptions = {},
): Promise<FrontendResult> {
  const request = toRequest(source, options);
  return withCompiler((compiler) => compiler.frontend(request));
}

/** Gives a frozen module that takes only the values that fit `assumptions`. */
export async function specialize(
  module: Uint8Array,
  assumptions: Assumptions,
): Promise<FrontendResult> {
  checkModule(module);
  checkOptions(assumptions, ASSUMPTION_RULES);
  const types = Object.entries(assumptions.types ?? {});
  const values = Object.entries(assumptions.values ?? {}).map(([name, value]) => {
    const text = Object.is(value, -0) ? "-0" : String(value);
    return [name, `${nameOf(typeFor(value, name))}:${text}`];
  });
  return withCompiler((compiler) => compiler.specialize(module, types, values));
}

/** Lays out the text of one file as `ny fmt` does. Syntax errors are returned, not thrown. */
export async function format(source: string): Promise<FormatResult> {
  if (typeof source !== "string") throw new TypeError("the source must be a string");
  return withCompiler((compiler) => compiler.format(source));
}

/** Tells an editor about one place in a program, which may be unfinished or wrong. */
export async function inspect(source: Source, place: Place): Promise<Inspection> {
  const request = toRequest(source, {});
  checkOptions(place, PLACE_RULES);
  if (place.offset === undefined) throw new TypeError("the place needs an `offset`");
  const { file = toProject(source).entry, offset } = place;
  return withCompiler((compiler) => compiler.inspect(request, { file, offset }));
}

/**
 * Not public: the playground has the native backends, and this compiler does not. The build always
 * fails for want of them, and has the dump `nyir` if nothing else stopped it.
 */
export async function compileToNyir(
  source: Source,
  target: "x86_64-linux" | "aarch64-linux",
  options: CompileOptions,
): Promise<CheckResult> {
  const request = { ...toRequest(source, options), target };
  return withCompiler((compiler) => compiler.compile(request));
}

/** The `Request` of `bindings/src/request.rs`. */
function toRequest(source: Source | FrozenInput, options: CompileOptions): object {
  checkOptions(options, RULES);
  const { entry, files } = toProject(source);
  const pairs = Object.entries(files).map(([path, contents]) => {
    if (!textOrBytes.accepts(contents)) {
      throw new TypeError(`the file \`${path}\` must be ${textOrBytes.expected}`);
    }
    return [path, toBytes(contents)];
  });
  const bindings = options.bindings && Object.entries(options.bindings);
  return { ...options, entry, files: pairs, bindings };
}

function checkModule(module: unknown): void {
  if (!isBytes(module)) throw new TypeError("a frozen module must be a Uint8Array");
}

function toProject(source: Source | FrozenInput): Project {
  if (typeof source === "string") return { entry: "main.ny", files: { "main.ny": source } };
  if (isFrozen(source)) {
    if ("files" in source || "entry" in source) {
      throw new TypeError("give either a `module` or source, and not both");
    }
    checkModule(source.module);
    return { entry: "module.nym", files: { "module.nym": source.module } };
  }
  if (typeof source?.entry !== "string" || typeof source.files !== "object" || !source.files) {
    throw new TypeError("the source must be a string, or an object with `files` and `entry`");
  }
  return source;
}

function isFrozen(source: Project | FrozenInput): source is FrozenInput {
  return Object(source) === source && "module" in source;
}
