import { compile } from "./compile.js";
import { nameOf } from "./embed/description.js";
import { typeFor } from "./embed/encode.js";
import { createSession, type SessionOptions, type Values } from "./session/index.js";
import type { Source } from "./types.js";

/**
 * Compiles a formula and runs it once. Each binding has the type of its value. If the source has
 * errors, the promise rejects with a `SyntaxError` whose `cause` is the diagnostics.
 */
export async function evaluate(
  source: Source,
  values: Values = {},
  options: SessionOptions = {},
): Promise<unknown> {
  if (Object(values) !== values) throw new TypeError("the values must be an object");
  const types = Object.entries(values).map(([name, value]) => {
    return [name, value == null ? "any" : nameOf(typeFor(value, name))];
  });
  const { wasm, diagnostics } = await compile(source, { bindings: Object.fromEntries(types) });
  if (!wasm) {
    const report = diagnostics.map(({ rendered }) => rendered).join("\n");
    throw new SyntaxError(report, { cause: diagnostics });
  }
  return (await createSession(wasm, options)).run(values);
}
