// Collects what a program writes, and passes it on as it comes.

export type Stream = "stdout" | "stderr";

export type OutputListener = (text: string, stream: Stream) => void;

/** Thrown through the module's frames when it has written all that it may. */
export class OutputLimit {
  constructor(readonly bytes: number) {}
}

export class Output {
  readonly #channels = { stdout: new Channel(), stderr: new Channel() };
  readonly limit: number;
  readonly #listener: OutputListener | undefined;
  #written = 0;

  constructor(limit: number, listener: OutputListener | undefined) {
    this.limit = limit;
    this.#listener = listener;
  }

  write(stream: Stream, bytes: Uint8Array): void {
    const allowed = bytes.subarray(0, this.limit - this.#written);
    this.#written += allowed.length;
    this.#deliver(stream, allowed);
    if (allowed.length < bytes.length) throw new OutputLimit(this.limit);
  }

  /** Writes a message of the host's own, which the limit does not cut. */
  report(message: string): void {
    this.#deliver("stderr", new TextEncoder().encode(`error: ${message}\n`));
  }

  /** Gives all that was written to a stream. Nothing may be written to it afterwards. */
  close(stream: Stream): string {
    const channel = this.#channels[stream];
    this.#notify(channel.decoder.decode(), stream);
    return channel.text();
  }

  #deliver(stream: Stream, bytes: Uint8Array): void {
    const channel = this.#channels[stream];
    channel.append(bytes);
    if (this.#listener) this.#notify(channel.decoder.decode(bytes, { stream: true }), stream);
  }

  #notify(text: string, stream: Stream): void {
    if (text) this.#listener?.(text, stream);
  }
}

/** Keeps bytes, which take far less room than a string made of millions of short writes. */
class Channel {
  /** Holds back a character whose bytes are split between two writes. */
  readonly decoder = newDecoder();
  #buffer = new Uint8Array(1024);
  #size = 0;

  append(bytes: Uint8Array): void {
    const size = this.#size + bytes.length;
    if (size > this.#buffer.length) {
      const larger = new Uint8Array(Math.max(size, 2 * this.#buffer.length));
      larger.set(this.#buffer);
      this.#buffer = larger;
    }
    this.#buffer.set(bytes, this.#size);
    this.#size = size;
  }

  text(): string {
    return newDecoder().decode(this.#buffer.subarray(0, this.#size));
  }
}

// Despite its name, `ignoreBOM` keeps a byte order mark that the program wrote.
export function newDecoder(): TextDecoder {
  return new TextDecoder("utf-8", { ignoreBOM: true });
}
