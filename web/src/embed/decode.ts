// Reads a value that a module wrote. Nothing that it gives refers to the module's memory.

import { newDecoder } from "../host/output.js";
import { argumentOf, nameOf, type RecordShape, type Type } from "./description.js";
import * as Kind from "./kinds.js";
import { fromInteger, scalarOf } from "./scalars.js";

export class Decoder {
  readonly #memory: DataView;
  readonly #records: RecordShape[];
  #at: number;

  constructor(memory: ArrayBuffer, address: number, records: RecordShape[]) {
    this.#memory = new DataView(memory);
    this.#at = address;
    this.#records = records;
  }

  /** The kind word says what the value is. `declared` only tells a `u64` from an `int`. */
  value(declared: Type): unknown {
    const type = nameOf(declared) === "nullable" ? argumentOf(declared, 0) : declared;
    const kind = Number(this.#word());
    switch (kind) {
      case Kind.nil:
        return null;
      case Kind.bool:
        return this.#word() !== 0n;
      case Kind.int:
        return type === "u64" ? scalarOf(type)?.fromWasm(this.#word()) : this.#integer();
      case Kind.float:
        return this.#memory.getFloat64(this.#advance(8), true);
      case Kind.str:
        return newDecoder().decode(this.#bytes());
      case Kind.bigint:
        return BigInt(newDecoder().decode(this.#bytes()));
      case Kind.bytes:
        return this.#bytes().slice();
      case Kind.range:
        return { start: this.#integer(), stop: this.#integer(), step: this.#integer() };
      case Kind.set:
        return new Set(this.#items(() => argumentOf(type, 0)));
      case Kind.list:
      case Kind.tuple:
        return this.#items((index) => argumentOf(type, index));
      case Kind.dict:
        return this.#dict(type);
      case Kind.ok:
        return { ok: true, value: this.#items(() => argumentOf(type, 0))[0] };
      case Kind.err:
        return { ok: false, error: this.#items(() => argumentOf(type, 1))[0] };
      default:
        return this.#record(kind);
    }
  }

  #dict(type: Type): Map<unknown, unknown> {
    const entry = () => [this.value(argumentOf(type, 0)), this.value(argumentOf(type, 1))] as const;
    return new Map(Array.from({ length: Number(this.#word()) / 2 }, entry));
  }

  #record(kind: number): object {
    const shape = this.#records.find((it) => it.kind === kind);
    if (!shape) throw new TypeError(`the module gave a value of the unknown kind ${kind}`);
    const values = this.#items((index) => shape.fields[index]?.type ?? "any");
    const fields = Object.fromEntries(shape.fields.map(({ name }, index) => [name, values[index]]));
    return shape.variant === null ? fields : { $variant: shape.variant, ...fields };
  }

  #items(typeAt: (index: number) => Type): unknown[] {
    return Array.from({ length: Number(this.#word()) }, (_, index) => this.value(typeAt(index)));
  }

  #bytes(): Uint8Array {
    const size = Number(this.#word());
    return new Uint8Array(this.#memory.buffer, this.#advance(size), size);
  }

  #integer(): number | bigint {
    return fromInteger(this.#word());
  }

  #word(): bigint {
    return this.#memory.getBigInt64(this.#advance(8), true);
  }

  #advance(size: number): number {
    this.#at += size;
    return this.#at - size;
  }
}
