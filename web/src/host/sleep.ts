let cell: Int32Array | undefined;
let mayWait = true;

/** Blocks for at least that long. It spins where waiting is forbidden, as on a page's own thread. */
export function sleep(milliseconds: number): void {
  const deadline = performance.now() + milliseconds;
  for (let left = milliseconds; left > 0; left = deadline - performance.now()) {
    if (mayWait) mayWait = tryToWait(left);
  }
}

function tryToWait(milliseconds: number): boolean {
  try {
    // A page that is not cross-origin isolated has no `SharedArrayBuffer`, but may have this.
    cell ??= new Int32Array(
      new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer,
    );
    Atomics.wait(cell, 0, 0, milliseconds);
    return true;
  } catch (error) {
    if (error instanceof TypeError) return false;
    throw error;
  }
}
