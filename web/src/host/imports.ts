// The functions of the import module. `host-imports/src/table.rs` is the authority on them.

import type { Output } from "./output.js";
import { sleep } from "./sleep.js";

export const IMPORT_MODULE = "nytrix_v1";

export const CAPABILITIES = [
  "core",
  "input",
  "arguments",
  "environment",
  "clock",
  "entropy",
  "terminal",
  "window",
  "files",
] as const;

/** A group of host functions that is granted or withheld as one. */
export type Capability = (typeof CAPABILITIES)[number];

/** Thrown through the module's frames when it calls `exit`. */
export class Exit {
  constructor(readonly status: number) {}
}

/** Files by their paths. A path that ends in `/` is a folder, which may be empty. */
export type FolderContents = Map<string, string | Uint8Array>;

/** What one run of a program can reach. */
export interface Process {
  memory?: WebAssembly.Memory;
  unreadInput: Uint8Array;
  readonly args: readonly Uint8Array[];
  /** Each is `NAME=value`. */
  readonly env: readonly Uint8Array[];
  readonly folder?: FolderContents | undefined;
  readonly output: Pick<Output, "write">;
}

export type HostFunctions = Record<Capability, WebAssembly.ModuleImports>;

export function hostFunctions(process: Process): HostFunctions {
  return {
    core: {
      write(stream: number, data: number, size: number): void {
        if (stream !== 1 && stream !== 2) {
          throw new WebAssembly.RuntimeError(`there is no stream ${stream}`);
        }
        process.output.write(stream === 1 ? "stdout" : "stderr", view(process, data, size));
      },
      exit(status: number): never {
        throw new Exit(status);
      },
    },
    input: {
      read(data: number, capacity: number): number {
        const size = fill(view(process, data, capacity), process.unreadInput);
        process.unreadInput = process.unreadInput.subarray(size);
        return size;
      },
      input_ready: (): number => 1,
    },
    arguments: {
      arg_count: (): number => process.args.length,
      arg_read: entryReader(process, process.args),
    },
    environment: {
      env_count: (): number => process.env.length,
      env_read: entryReader(process, process.env),
    },
    clock: {
      clock_wall: (): bigint => BigInt(Date.now()) * 1_000_000n,
      clock_monotonic: (): bigint => BigInt(Math.round(performance.now() * 1e6)),
      sleep: (nanoseconds: bigint): void => sleep(Number(nanoseconds) / 1e6),
    },
    entropy: {
      entropy: (): bigint =>
        new DataView(crypto.getRandomValues(new Uint8Array(8)).buffer).getBigInt64(0),
    },
    // This host has neither. The option `imports` can supply them.
    terminal: {
      terminal_size: (): number => 0,
      terminal_mode(_raw: number): void {},
      terminal_draw(data: number, size: number): void {
        process.output.write("stdout", view(process, data, size));
      },
    },
    window: {
      window_open: (_width: number, _height: number, _title: number, _size: number): number => 0,
      window_size: (): number => 0,
      window_draw(_commands: number, _size: number): void {},
      window_event: (): number => 0,
      window_close(): void {},
    },
    // `functionsFor` and `batchedFunctions` fill this in.
    files: {},
  };
}

function entryReader(process: Process, entries: readonly Uint8Array[]) {
  return (index: number, data: number, capacity: number): number => {
    const entry = entries[index];
    if (!entry) return -1;
    fill(view(process, data, capacity), entry);
    return entry.length;
  };
}

/** Made anew for each call, because growing the memory detaches every earlier view. */
export function view({ memory }: Process, data: number, size: number): Uint8Array {
  // Wasm hands over an `i32` as signed, and addresses are not.
  const [start, length] = [data >>> 0, size >>> 0];
  if (!memory || start + length > memory.buffer.byteLength) {
    throw new WebAssembly.RuntimeError("a host function was given a range outside the memory");
  }
  return new Uint8Array(memory.buffer, start, length);
}

/** Copies as much as fits, and gives the number of bytes. */
function fill(target: Uint8Array, source: Uint8Array): number {
  const part = source.subarray(0, target.length);
  target.set(part);
  return part.length;
}
