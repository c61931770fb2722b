// The outline of a valid module, read from its bytes. Asking the engine would have it compile the
// module, which the caller may never run here.

import type { Import } from "./types.js";

const HEADER_SIZE = 8;

export const SectionId = { custom: 0, import: 2, memory: 5 } as const;

export interface Section {
  id: number;
  contents: Uint8Array;
  /** Its place in the module, with its id and its size. */
  start: number;
  end: number;
}

export class Reader {
  constructor(
    readonly bytes: Uint8Array,
    public at = 0,
  ) {}

  number(): number {
    const byte = this.bytes[this.at++] ?? 0;
    return byte < 128 ? byte : byte - 128 + 128 * this.number();
  }

  sized(): Uint8Array {
    const size = this.number();
    this.at += size;
    return this.bytes.subarray(this.at - size, this.at);
  }

  name(): string {
    return new TextDecoder().decode(this.sized());
  }
}

export function sectionsOf(wasm: Uint8Array): Section[] {
  const reader = new Reader(wasm, HEADER_SIZE);
  const sections = [];
  while (reader.at < wasm.length) {
    const start = reader.at;
    sections.push({ start, id: reader.number(), contents: reader.sized(), end: reader.at });
  }
  return sections;
}

export function customSection(wasm: Uint8Array, name: string): Uint8Array | undefined {
  for (const { id, contents } of sectionsOf(wasm)) {
    const reader = new Reader(contents);
    if (id === SectionId.custom && reader.name() === name) return contents.subarray(reader.at);
  }
  return undefined;
}

/** For a module of this compiler's, whose imports are all functions. */
export function importsOf(wasm: Uint8Array): Import[] {
  const section = sectionsOf(wasm).find(({ id }) => id === SectionId.import);
  if (!section) return [];
  const reader = new Reader(section.contents);
  return Array.from({ length: reader.number() }, () => {
    const entry = { module: reader.name(), name: reader.name() };
    const [_kind, _type] = [reader.number(), reader.number()];
    return entry;
  });
}

export function leb128(number: number): number[] {
  return number < 128 ? [number] : [128 + (number % 128), ...leb128(Math.floor(number / 128))];
}

export function concatenate(parts: ArrayLike<number>[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
