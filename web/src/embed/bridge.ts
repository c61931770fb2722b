// Carries calls between JavaScript and one instance of a module, in both directions.

import { Exit } from "../host/imports.js";
import { describe } from "../options.js";
import { Decoder } from "./decode.js";
import type { RecordShape, Signature, Type } from "./description.js";
import { encode } from "./encode.js";
import { scalarOf, type WasmValue } from "./scalars.js";

/** A panic that left an exported function. The instance can still be used. */
export class Panic extends Error {
  override name = "Panic";

  constructor(
    message: string,
    readonly file: string,
    readonly line: number,
    readonly column: number,
    options?: ErrorOptions,
  ) {
    super(`${file}:${line}:${column}: ${message}`, options);
  }
}

// biome-ignore lint/suspicious/noExplicitAny: the types are the Nytrix program's to declare.
export type CrossingFunction = (...values: any[]) => any;

type WasmFunction = (...values: WasmValue[]) => WasmValue;

export class Bridge {
  readonly #records: RecordShape[];
  #exports: WebAssembly.Exports = {};
  /** Why the instance has stopped. A trap or an exit leaves its state as it was in mid-call. */
  stopped: Error | undefined;
  /** The latest exception of a host function, which may be the cause of a panic. */
  #thrown: { cause: unknown } | undefined;

  constructor(records: RecordShape[]) {
    this.#records = records;
  }

  /** Runs the top-level statements. */
  start(exports: WebAssembly.Exports): void {
    this.#exports = exports;
    const status = this.#call("main");
    if (status) throw new Error(`the program exited with status ${status}`);
  }

  exported({ name, parameters, result }: Signature): CrossingFunction {
    return (...values) => {
      if (values.length !== parameters.length) {
        const names = parameters.map((parameter) => parameter.name).join(", ");
        throw new TypeError(`${name}(${names}) was given ${values.length} arguments`);
      }
      // All are checked before any is stored, so that a wrong one leaves nothing in the module.
      const prepared = parameters.map((parameter, index) =>
        this.#prepare(values[index], parameter.type, `${name}: ${parameter.name}`),
      );
      const returned = this.#call(`export:${name}`, ...prepared.map((it) => this.#store(it)));
      this.rethrow();
      return result === "nil" ? undefined : this.#take(returned, result);
    };
  }

  imported({ name, parameters, result }: Signature, host: CrossingFunction): CrossingFunction {
    return (...values: WasmValue[]) => {
      try {
        const returned = host(
          ...parameters.map(({ type }, at) => this.#take(values[at] as WasmValue, type)),
        );
        if (this.stopped) throw this.stopped;
        if (result === "nil") return undefined;
        return this.#store(this.#prepare(returned, result, `the result of ${name}`));
      } catch (cause) {
        this.#thrown = { cause };
        this.#call("nytrix:throw", this.#store(this.#prepare(describe(cause), "str", "")));
        // Wasm makes a zero of this for every result type. It would refuse 0 for an i64.
        return false;
      }
    };
  }

  /** Throws the panic that has ended the latest call, if one has. */
  rethrow(): void {
    const thrown = this.#thrown;
    this.#thrown = undefined;
    const block = this.#call("nytrix:take_error");
    if (!block) return;
    const report = this.#take(block, "tuple") as [string, string, number, number];
    throw new Panic(...report, thrown && describe(thrown.cause) === report[0] ? thrown : undefined);
  }

  #prepare(value: unknown, type: Type, place: string): WasmValue | Uint8Array {
    return scalarOf(type)?.toWasm(value, place) ?? encode(value, type, place, this.#records);
  }

  #store(prepared: WasmValue | Uint8Array): WasmValue {
    if (typeof prepared !== "object") return prepared;
    const block = Number(this.#call("nytrix:allocate", BigInt(prepared.length))) >>> 0;
    if (!block) throw this.stop(new RangeError("it ran out of memory"));
    new Uint8Array(this.#memory()).set(prepared, block);
    return block;
  }

  #take(value: WasmValue, type: Type): unknown {
    const scalar = scalarOf(type);
    if (scalar) return scalar.fromWasm(value);
    try {
      return new Decoder(this.#memory(), Number(value) >>> 0, this.#records).value();
    } finally {
      this.#call("nytrix:free", value);
    }
  }

  /** Asked for anew each time, because any call may grow the memory. */
  #memory(): ArrayBuffer {
    return (this.#exports.memory as WebAssembly.Memory).buffer;
  }

  #call(name: string, ...values: WasmValue[]): WasmValue {
    if (this.stopped) throw this.stopped;
    try {
      return (this.#exports[name] as WasmFunction)(...values);
    } catch (cause) {
      throw this.stop(cause);
    }
  }

  /** For what was thrown through the module's frames. */
  stop(cause: unknown): Error {
    const reason =
      cause instanceof Exit ? `it exited with status ${cause.status}` : describe(cause);
    this.stopped ??= new Error(`the program has stopped: ${reason}`, { cause });
    return this.stopped;
  }
}
