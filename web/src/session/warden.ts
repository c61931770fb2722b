// Stands between a session's module and its host: it keeps the limit on time, tells when memory
// has run out, and allows one call at a time.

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
  #isInCallback = false;

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
  }

  /** Before each call. One inside another would change that one's bindings and its deadline. */
  reset(): void {
    if (this.#isInCallback) throw new Error("a session cannot be called from its callbacks");
    this.#isTiming = false;
  }

  listening(listener: OutputListener): OutputListener {
    return (text, stream) => {
      this.#isOutOfMemory = stream === "stderr" && text === OUT_OF_MEMORY;
      this.#callBack(listener, [text, stream]);
    };
  }

  #callBack(callback: CrossingFunction, values: unknown[]): unknown {
    this.#isInCallback = true;
    try {
      return callback(...values);
    } finally {
      this.#isInCallback = false;
    }
  }

  watch(builtIn: HostFunctions, supplied: WebAssembly.ModuleImports): void {
    for (const [name, host] of Object.entries(supplied)) {
      supplied[name] = (...values: unknown[]) => this.#callBack(host as CrossingFunction, values);
    }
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
