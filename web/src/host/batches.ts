// Passes output on in batches, for a receiver to which each delivery is costly.

import { concatenate } from "../binary.js";
import { fileFunctions } from "../files/index.js";
import { type HostFunctions, hostFunctions, type Process } from "./imports.js";
import type { Stream } from "./output.js";

export type Batch = { stream: Stream; bytes: Uint8Array }[];

/** The time that earns one delivery. */
const INTERVAL_MS = 1;
/** How many deliveries may be saved up. */
const BURST = 10_000;

/**
 * No timer can fire while a program runs, so what is held back must wait for its next write. Each
 * write is therefore delivered at once, until they become a flood.
 */
export class Batches {
  readonly #deliver: (batch: Batch) => void;
  #held: { stream: Stream; writes: Uint8Array[] }[] = [];
  #nextDelivery = Number.NEGATIVE_INFINITY;

  constructor(deliver: (batch: Batch) => void) {
    this.#deliver = deliver;
  }

  write(stream: Stream, bytes: Uint8Array): void {
    const last = this.#held.at(-1);
    if (last?.stream === stream) last.writes.push(bytes.slice());
    else this.#held.push({ stream, writes: [bytes.slice()] });

    const now = performance.now();
    if (now < this.#nextDelivery) return;
    this.#nextDelivery = Math.max(this.#nextDelivery, now - BURST * INTERVAL_MS) + INTERVAL_MS;
    this.flush();
  }

  flush(): void {
    const held = this.#held.splice(0);
    if (held.length === 0) return;
    this.#deliver(held.map(({ stream, writes }) => ({ stream, bytes: concatenate(writes) })));
  }
}

/** The host functions of a process whose output goes through `batches`: none waits for a sleep. */
export function batchedFunctions(process: Process, batches: Batches): HostFunctions {
  const functions = { ...hostFunctions(process), files: fileFunctions(process) };
  const sleep = functions.clock.sleep as (nanoseconds: bigint) => void;
  functions.clock.sleep = (nanoseconds: bigint) => {
    if (nanoseconds > 0n) batches.flush();
    sleep(nanoseconds);
  };
  return functions;
}
