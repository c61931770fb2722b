// Writes a JavaScript value as the bytes that a module reads. The declared type decides what it
// becomes; for `any`, the value does. docs/wasm-interface.md gives the encoding.

import { isBytes, toBytes } from "../options.js";
import {
  argumentOf,
  argumentsOf,
  nameOf,
  type RecordShape,
  type Type,
  within,
} from "./description.js";
import * as Kind from "./kinds.js";
import { int, mismatch, scalarOf, toInteger } from "./scalars.js";

const MAX_DEPTH = 100;

/** Throws a `TypeError` that names the part of `place` that does not fit. */
export function encode(value: unknown, type: Type, place: string, records: RecordShape[]) {
  const encoder = new Encoder(records);
  encoder.value(value, type, place);
  return encoder.bytes();
}

class Encoder {
  #buffer = new DataView(new ArrayBuffer(256));
  #size = 0;
  #depth = 0;

  constructor(readonly records: RecordShape[]) {}

  bytes(): Uint8Array {
    return new Uint8Array(this.#buffer.buffer, 0, this.#size);
  }

  value(value: unknown, declared: Type, place: string): void {
    if (++this.#depth > MAX_DEPTH) throw mismatch(place, `nested at most ${MAX_DEPTH} deep`);
    let type = declared;
    while (nameOf(type) === "nullable") type = value == null ? "nil" : argumentOf(type, 0);
    this.#typed(value, type === "any" ? typeFor(value, place) : type, place);
    this.#depth--;
  }

  #typed(value: unknown, type: Type, place: string): void {
    const name = nameOf(type);
    const scalar = scalarOf(type);
    if (scalar && name !== "ptr") {
      this.#scalar(name, scalar.toWasm(value, place));
    } else if (name === "nil") {
      if (value != null) throw mismatch(place, "null");
      this.#words(Kind.nil);
    } else if (name === "bigint") {
      this.#sized(Kind.bigint, toBytes(String(toInteger(value, place))));
    } else if (name === "str") {
      if (typeof value !== "string") throw mismatch(place, "a string");
      this.#sized(Kind.str, toBytes(value));
    } else if (name === "bytes") {
      if (!isBytes(value)) throw mismatch(place, "a Uint8Array");
      this.#sized(Kind.bytes, value);
    } else if (name === "list" || name === "tuple" || name === "set") {
      this.#sequence(value, name, type, place);
    } else if (name === "dict") {
      this.#dict(value, type, place);
    } else {
      if (typeof value !== "object" || value === null) throw mismatch(place, `a ${name} object`);
      this.#object(value as Record<string, unknown>, type, place);
    }
  }

  #scalar(name: string, value: number | bigint): void {
    if (name === "bool") this.#words(Kind.bool, value);
    else if (typeof value !== "bigint") {
      this.#words(Kind.float, 0);
      this.#buffer.setFloat64(this.#size - 8, name === "f32" ? Math.fround(value) : value, true);
    } else if (value < 2n ** 63n) this.#words(Kind.int, value);
    else this.#sized(Kind.bigint, toBytes(String(value)));
  }

  #sequence(value: unknown, name: "list" | "tuple" | "set", type: Type, place: string): void {
    const isTypedArray = ArrayBuffer.isView(value) && Symbol.iterator in value;
    if (!(Array.isArray(value) || isTypedArray || value instanceof Set)) {
      throw mismatch(place, name === "set" ? "a Set" : "an array");
    }
    const items = Array.from(value as Iterable<unknown>);
    const { length } = argumentsOf(type);
    if (length > 1 && length !== items.length) throw mismatch(place, `an array of ${length}`);
    this.#words({ list: Kind.list, tuple: Kind.tuple, set: Kind.set }[name], items.length);
    items.forEach((item, index) => {
      const itemType = argumentOf(type, index);
      this.value(item, name === "set" ? keyType(item, itemType) : itemType, `${place}[${index}]`);
    });
  }

  #dict(value: unknown, type: Type, place: string): void {
    if (!(value instanceof Map || isPlainObject(value)))
      throw mismatch(place, "a Map or an object");
    const entries = value instanceof Map ? [...value] : Object.entries(value);
    this.#words(Kind.dict, 2 * entries.length);
    for (const [key, item] of entries) {
      this.value(key, keyType(key, argumentOf(type, 0)), `a key of ${place}`);
      this.value(item, argumentOf(type, 1), `${place}[${typeof key === "string" ? key : "…"}]`);
    }
  }

  #object(value: Record<string, unknown>, type: Type, place: string): void {
    const name = nameOf(type);
    if (name === "range") {
      const part = (field: string) => int.toWasm(value[field], `${place}.${field}`);
      this.#words(Kind.range, part("start"), part("stop"), part("step"));
    } else if (name === "Result") {
      if (typeof value.ok !== "boolean") throw mismatch(`${place}.ok`, "a boolean");
      const field = value.ok ? "value" : "error";
      this.#words(value.ok ? Kind.ok : Kind.err, 1);
      this.value(value[field], argumentOf(type, value.ok ? 0 : 1), `${place}.${field}`);
    } else {
      const { kind, fields } = this.#shape(name, value.$variant, place);
      this.#words(kind, fields.length);
      for (const field of fields)
        this.value(value[field.name], within(type, field.type), `${place}.${field.name}`);
    }
  }

  #shape(type: string, variant: unknown, place: string): RecordShape {
    const shapes = this.records.filter((shape) => shape.type === type);
    if (shapes.length === 0) throw new TypeError(`${place} is a ${type}, which cannot be passed`);
    const shape = shapes.find((it) => it.variant === null || it.variant === variant);
    if (shape) return shape;
    throw mismatch(`${place}.$variant`, `one of ${shapes.map((it) => it.variant).join(", ")}`);
  }

  #words(...words: (number | bigint)[]): void {
    for (const word of words) {
      const at = this.#reserve(8);
      this.#buffer.setBigInt64(at, BigInt(word), true);
    }
  }

  #sized(kind: number, bytes: Uint8Array): void {
    this.#words(kind, bytes.length);
    const at = this.#reserve(bytes.length);
    this.bytes().set(bytes, at);
  }

  #reserve(size: number): number {
    const at = this.#size;
    if (at + size > this.#buffer.byteLength) {
      const larger = new Uint8Array(2 * (at + size));
      larger.set(this.bytes());
      this.#buffer = new DataView(larger.buffer);
    }
    this.#size += size;
    return at;
  }
}

export function typeFor(value: unknown, place: string): Type {
  if (value == null) return "nil";
  if (typeof value === "boolean") return "bool";
  if (typeof value === "string") return "str";
  if (typeof value === "bigint") return BigInt.asIntN(64, value) === value ? "int" : "bigint";
  if (typeof value === "number") {
    return Number.isSafeInteger(value) && !Object.is(value, -0) ? "int" : "f64";
  }
  if (isBytes(value)) return "bytes";
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return "list";
  if (value instanceof Set) return "set";
  if (value instanceof Map || isPlainObject(value)) return "dict";
  throw mismatch(place, "plain data");
}

/** An array that is to be a key becomes a tuple, as it was if it came from the module. */
function keyType(key: unknown, declared: Type): Type {
  return declared === "any" && Array.isArray(key) ? "tuple" : declared;
}

function isPlainObject(value: unknown): value is object {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
