// Standard input, read only when a program asks for it, so that its prompt shows first.

import { fstatSync } from "node:fs";
import { Socket } from "node:net";
import { isatty, ReadStream } from "node:tty";
import { Descriptor, readSome, readWaiting } from "./descriptors.js";
import { Failure, reasonFor } from "./failure.js";

export class Input {
  #isNonBlocking = false;

  read(): Uint8Array {
    return explained(() => readSome(Descriptor.stdin));
  }

  /** Undefined if a read would have to wait. */
  poll(): Uint8Array | undefined {
    // Windows has no reads that do not block.
    if (process.platform === "win32") return isatty(Descriptor.stdin) ? undefined : this.read();
    return explained(() => {
      if (!this.#isNonBlocking) stopBlocking(Descriptor.stdin);
      this.#isNonBlocking = true;
      return readWaiting(Descriptor.stdin);
    });
  }
}

/** Node has no call for this, but does it for a stream, and undoes it when the process exits. */
function stopBlocking(descriptor: number): void {
  const kind = fstatSync(descriptor);
  if (isatty(descriptor)) new ReadStream(descriptor).unref();
  else if (kind.isFIFO() || kind.isSocket())
    new Socket({ fd: descriptor, readable: false }).unref();
}

function explained<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new Failure(`cannot read the input: ${reasonFor(error)}`);
  }
}
