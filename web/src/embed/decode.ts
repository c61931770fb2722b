// Reads a value that a module wrote. Nothing that it gives refers to the module's memory.

import { newDecoder } from "../host/output.js";
import type { RecordShape } from "./description.js";
import * as Kind from "./kinds.js";
import { fromInteger } from "./scalars.js";

export class Decoder {
  readonly #memory: DataView;
  readonly #records: RecordShape[];
  #at: number;

  constructor(memory: ArrayBuffer, address: number, records: RecordShape[]) {
    this.#memory = new DataView(memory);
    this.#at = address;
    this.#records = records;
  }

  value(): unknown {
    const kind = Number(this.#word());
    switch (kind) {
      case Kind.nil:
        return null;
      case Kind.bool:
        return this.#word() !== 0n;
      case Kind.int:
        return this.#integer();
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
        return new Set(this.#items());
      case Kind.list:
      case Kind.tuple:
        return this.#items();
      case Kind.dict:
        return this.#dict();
      case Kind.ok:
        return { ok: true, value: this.#items()[0] };
      case Kind.err:
        return { ok: false, error: this.#items()[0] };
      default:
        return this.#record(kind);
    }
  }

  #dict(): Map<unknown, unknown> {
    const entry = () => [this.value(), this.value()] as const;
    return new Map(Array.from({ length: Number(this.#word()) / 2 }, entry));
  }

  #record(kind: number): object {
    const shape = this.#records.find((it) => it.kind === kind);
    if (!shape) throw new TypeError(`the module gave a value of the unknown kind ${kind}`);
    const values = this.#items();
    const fields = Object.fromEntries(shape.fields.map(({ name }, index) => [name, values[index]]));
    return shape.variant === null ? fields : { $variant: shape.variant, ...fields };
  }

  #items(): unknown[] {
    return Array.from({ length: Number(this.#word()) }, () => this.value());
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
