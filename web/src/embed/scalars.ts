// The types that cross as one Wasm value, and how JavaScript values become them.

import { nameOf, type Type } from "./description.js";

export type WasmValue = number | bigint;

export interface Scalar {
  /** Throws a `TypeError` that names `place` if the value does not fit. */
  toWasm(value: unknown, place: string): WasmValue;
  fromWasm(value: WasmValue): unknown;
}

export function mismatch(place: string, expected: string): TypeError {
  return new TypeError(`${place} must be ${expected}`);
}

/** A number where that is exact, and otherwise a BigInt. */
export function fromInteger(value: bigint): number | bigint {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

export function toInteger(value: unknown, place: string): bigint {
  if (typeof value === "bigint") return value;
  if (!Number.isSafeInteger(value)) throw mismatch(place, "a safe integer or a BigInt");
  return BigInt(value as number);
}

function integer(name: string, bits: number): Scalar {
  const wrap = name.startsWith("u") ? BigInt.asUintN : BigInt.asIntN;
  return {
    toWasm(value, place) {
      const exact = toInteger(value, place);
      if (wrap(bits, exact) !== exact) throw mismatch(place, `within the range of ${name}`);
      return exact;
    },
    fromWasm: (value) => fromInteger(wrap(bits, BigInt(value))),
  };
}

export const int = integer("int", 64);

export const float: Scalar = {
  toWasm(value, place) {
    if (typeof value !== "number") throw mismatch(place, "a number");
    return value;
  },
  fromWasm: (value) => value,
};

const bool: Scalar = {
  toWasm(value, place) {
    if (typeof value !== "boolean") throw mismatch(place, "a boolean");
    return Number(value);
  },
  fromWasm: Boolean,
};

const address = integer("u32", 32);
const pointer: Scalar = { ...address, toWasm: (...input) => Number(address.toWasm(...input)) };

const SCALARS = new Map(Object.entries({ int, f32: float, f64: float, bool, ptr: pointer }));
for (const name of ["i8", "i16", "i32", "u8", "u16", "u32", "u64"]) {
  SCALARS.set(name, integer(name, Number(name.slice(1))));
}

export function scalarOf(type: Type): Scalar | undefined {
  return SCALARS.get(nameOf(type));
}
