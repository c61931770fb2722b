// What the page tells a running program: keys, sizes, and how much it has shown. A worker that runs
// a program never gets to its messages, so on a cross-origin isolated page the two share the
// mailbox's memory. Elsewhere the page sends copies, and the program is suspended to let them in.

const QUEUE_LENGTH = 2048;

/** A size is its width times 65536 plus its height. `windowSpace` is in the display's pixels. */
const FIELDS = { changes: 0, shown: 1, terminalSize: 2, windowSpace: 3 };
/** Each is the count of all that was ever added, then a ring of the latest. */
const QUEUES = { typed: 4, windowEvents: 5 + QUEUE_LENGTH };
const CELL_COUNT = QUEUES.windowEvents + 1 + QUEUE_LENGTH;

/** Stands in `windowEvents` before the first event of each window. */
export const WINDOW_OPENED = -1;

type Field = keyof typeof FIELDS;
type Queue = keyof typeof QUEUES;

/** What a host function waits for: the page's next change, or only those that are on their way. */
export type Wait = "change" | "arrivals";
export type Waiting<T = void> = Generator<Wait, T, undefined>;

const Suspending = Reflect.get(WebAssembly, "Suspending");

export const canReachProgram = crossOriginIsolated || Suspending !== undefined;

export function packSize(width: number, height: number): number {
  return (Math.min(width, 0x7fff) << 16) | Math.min(height, 0x7fff);
}

export function unpackSize(size: number): [width: number, height: number] {
  return [size >> 16, size & 0xffff];
}

/** The page's end. */
export class Sender {
  readonly cells = new Int32Array(
    new (crossOriginIsolated ? SharedArrayBuffer : ArrayBuffer)(CELL_COUNT * 4),
  );
  #sendCopy: (() => void) | undefined;
  #isCopyDue = false;

  /** Follows the message that gave `cells` to the worker. */
  connect(worker: Worker): void {
    if (!crossOriginIsolated && canReachProgram) {
      this.#sendCopy = () => worker.postMessage(this.cells);
    }
  }

  set(field: Field, value: number): void {
    Atomics.store(this.cells, FIELDS[field], value);
    this.#announce();
  }

  countShown(): void {
    this.set("shown", Atomics.load(this.cells, FIELDS.shown) + 1);
  }

  add(queue: Queue, value: number): void {
    const start = QUEUES[queue];
    Atomics.store(this.cells, start + 1 + (Atomics.load(this.cells, start) % QUEUE_LENGTH), value);
    Atomics.add(this.cells, start, 1);
    this.#announce();
  }

  #announce(): void {
    Atomics.add(this.cells, FIELDS.changes, 1);
    Atomics.notify(this.cells, FIELDS.changes);
    if (this.#isCopyDue) return;
    this.#isCopyDue = true;
    queueMicrotask(() => {
      this.#isCopyDue = false;
      this.#sendCopy?.();
    });
  }
}

/** The program's end. Unless `canReachProgram`, it never changes, and nothing may wait for that. */
export class Receiver {
  #cells: Int32Array;
  readonly #taken = { typed: 0, windowEvents: 0 };
  /** A message to this worker from itself arrives after those that are already waiting. */
  readonly #echo = new MessageChannel();
  #wake = () => {};

  constructor(cells: Int32Array) {
    this.#cells = cells;
    this.#echo.port1.onmessage = () => this.#wake();
    addEventListener("message", ({ data }: MessageEvent<Int32Array>) => {
      this.#cells = data;
      this.#wake();
    });
  }

  get(field: Field): number {
    return Atomics.load(this.#cells, FIELDS[field]);
  }

  has(queue: Queue): boolean {
    return this.#taken[queue] < Atomics.load(this.#cells, QUEUES[queue]);
  }

  /** The oldest that the ring still holds, or 0. */
  take(queue: Queue): number {
    if (!this.has(queue)) return 0;
    const start = QUEUES[queue];
    const index = Math.max(this.#taken[queue], Atomics.load(this.#cells, start) - QUEUE_LENGTH);
    this.#taken[queue] = index + 1;
    return Atomics.load(this.#cells, start + 1 + (index % QUEUE_LENGTH));
  }

  /** Makes an import of a generator, which waits wherever that yields. */
  toImport<Args extends unknown[]>(steps: (...args: Args) => Waiting<unknown>): object {
    if (crossOriginIsolated || !Suspending) return (...args: Args) => this.#block(steps(...args));
    return new Suspending((...args: Args) => this.#suspend(steps(...args)));
  }

  #block<T>(steps: Waiting<T>): T {
    while (true) {
      // Read first, or a change just after the step had looked would not end the wait.
      const seen = this.get("changes");
      const { done, value } = steps.next();
      if (done) return value;
      if (value === "change") Atomics.wait(this.#cells, FIELDS.changes, seen);
    }
  }

  async #suspend<T>(steps: Waiting<T>): Promise<T> {
    while (true) {
      const { done, value } = steps.next();
      if (done) return value;
      if (value === "arrivals") this.#echo.port2.postMessage(undefined);
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
  }
}
