// Turns an object of values into a call of a formula.

import type { Bridge, CrossingFunction } from "../embed/bridge.js";
import type { Formula } from "../embed/description.js";
import { encode } from "../embed/encode.js";
import { type Scalar, scalarOf } from "../embed/scalars.js";
import type { Warden } from "./warden.js";

export type Values = Readonly<Record<string, unknown>>;
type Runner = (values?: Values) => unknown;

export function runnerOf(
  formula: Formula,
  bridge: Bridge,
  exports: WebAssembly.Exports,
  warden: Warden,
): Runner {
  const call = bridge.exported(formula);
  const general: Runner = (values = {}) => {
    checkConstants(formula, values);
    const given = formula.parameters.map(({ name }) => {
      // Absent, or only what every object has, such as `constructor`.
      const isMissing =
        values[name] === Reflect.get(Object.prototype, name) && !Object.hasOwn(values, name);
      if (isMissing) throw new TypeError(`\`${name}\` has no value`);
      return values[name];
    });
    warden.reset();
    return call(...given);
  };
  const raw = exports[`export:${formula.name}`] as CrossingFunction;
  return forScalars(formula, bridge, raw, warden, general) ?? general;
}

function checkConstants({ constants = [] }: Formula, values: Values): void {
  for (const { name, type, value } of constants) {
    if (values[name] === Reflect.get(Object.prototype, name)) continue;
    const bytes = Array.from(encode(values[name], type, name, []));
    if (bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("") !== value) {
      throw new TypeError(`\`${name}\` must be the value that the module was specialized for`);
    }
  }
}

/**
 * For one to four numbers or bools, and such a result. Each has code of its own and there is no
 * array, which is what lets an engine inline the call. Anything unusual is left to `general`.
 */
function forScalars(
  formula: Formula,
  bridge: Bridge,
  raw: CrossingFunction,
  warden: Warden,
  general: Runner,
): Runner | undefined {
  const inputs = formula.parameters.map(({ name, type }) => ({ name, scalar: scalarOf(type) }));
  const [a, b, c, d, ...more] = inputs as { name: string; scalar: Scalar }[];
  const result = scalarOf(formula.result);
  if (!a || !result || more.length > 0 || inputs.some(({ scalar }) => !scalar)) return undefined;
  const hasConstants = formula.constants !== undefined;

  return (values) => {
    if (!values || bridge.stopped) return general(values);
    const first = values[a.name];
    const second = b ? values[b.name] : 0;
    const third = c ? values[c.name] : 0;
    const fourth = d ? values[d.name] : 0;
    if (
      first === undefined ||
      second === undefined ||
      third === undefined ||
      fourth === undefined
    ) {
      return general(values);
    }
    if (hasConstants) checkConstants(formula, values);
    const w = a.scalar.toWasm(first, a.name);
    const x = b?.scalar.toWasm(second, b.name);
    const y = c?.scalar.toWasm(third, c.name);
    const z = d?.scalar.toWasm(fourth, d.name);
    warden.reset();
    let returned: number | bigint;
    try {
      returned = raw(w, x, y, z);
    } catch (cause) {
      throw bridge.stop(cause);
    }
    // An export that has panicked gives zero.
    if (!returned) bridge.rethrow();
    return result.fromWasm(returned);
  };
}
