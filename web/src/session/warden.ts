// Keeps a session's limit on time, and tells when it has met its limit on memory.

import type { CrossingFunction } from "../embed/bridge.js";
import { POLL } from "../host/admission.js";
import { Exit, type HostFunctions } from "../host/imports.js";
import type { OutputListener } from "../host/output.js";

const OUT_OF_MEMORY = "error: out of memory\n";

export class Warden {
  readonly #timeoutMs: number;
  /** The clock starts when a call first turns to the host, since reading it costs more than a short call. */
  #isTiming = false;
  #deadline = 0;
  #isOutOfMemory = false;

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
  }

  /** Before each call. */
  reset(): void {
    this.#isTiming = false;
  }

  listening(listener: OutputListener): OutputListener {
    return (text, stream) => {
      this.#isOutOfMemory = stream === "stderr" && text === OUT_OF_MEMORY;
      listener(text, stream);
    };
  }

  watch(builtIn: HostFunctions, supplied: WebAssembly.ModuleImports): void {
    if (this.#timeoutMs < Number.POSITIVE_INFINITY) {
      for (const group of [...Object.values(builtIn), supplied]) this.#timeAll(group);
    }
    supplied[POLL] = () => this.#keepTime(0);
    const sleep = builtIn.clock.sleep as CrossingFunction;
    builtIn.clock.sleep = (nanoseconds: bigint) => {
      this.#keepTime(Number(nanoseconds) / 1e6);
      sleep(nanoseconds);
    };
    builtIn.core.exit = (status: number) => {
      throw this.#isOutOfMemory ? new RangeError("it ran out of memory") : new Exit(status);
    };
  }

  #timeAll(group: WebAssembly.ModuleImports): void {
    for (const [name, untimed] of Object.entries(group)) {
      group[name] = (...values: unknown[]) => {
        this.#keepTime(0);
        const result = (untimed as CrossingFunction)(...values);
        this.#keepTime(0);
        return result;
      };
    }
  }

  /** Throws if the time is up after a further wait. */
  #keepTime(waitMs: number): void {
    const now = performance.now();
    if (!this.#isTiming) this.#deadline = now + this.#timeoutMs;
    this.#isTiming = true;
    if (now + waitMs > this.#deadline) throw new DOMException("it ran out of time", "TimeoutError");
  }
}
