// Caps a module's memory by writing a maximum into it, so that the engine keeps the limit.

import { concatenate, leb128, Reader, SectionId, sectionsOf } from "../binary.js";

const PAGE_BYTES = 65_536;
const WITHOUT_MAXIMUM = 0;
const WITH_MAXIMUM = 1;

export function capMemory(wasm: BufferSource | WebAssembly.Module, limit: number): BufferSource {
  if (wasm instanceof WebAssembly.Module) {
    throw new TypeError("`maxMemoryBytes` needs the module as bytes, not as a WebAssembly.Module");
  }
  // Compiling it will say what is wrong.
  if (!WebAssembly.validate(wasm)) return wasm;

  const bytes = ArrayBuffer.isView(wasm)
    ? new Uint8Array(wasm.buffer, wasm.byteOffset, wasm.byteLength)
    : new Uint8Array(wasm);
  const section = sectionsOf(bytes).find(({ id }) => id === SectionId.memory);
  if (!section) return wasm;

  const contents = cappedSection(new Reader(section.contents), limit);
  return concatenate([
    bytes.subarray(0, section.start),
    [SectionId.memory, ...leb128(contents.length), ...contents],
    bytes.subarray(section.end),
  ]);
}

function cappedSection(section: Reader, limit: number): number[] {
  const [count, form, minimum] = [section.number(), section.number(), section.number()];
  if (count !== 1 || (form !== WITHOUT_MAXIMUM && form !== WITH_MAXIMUM)) {
    throw new Error("this is not a Nytrix module: it does not have one plain memory");
  }
  const allowed = Math.floor(limit / PAGE_BYTES);
  if (allowed < minimum) {
    const needed = minimum * PAGE_BYTES;
    throw new RangeError(`the module starts with ${needed} bytes, more than \`maxMemoryBytes\``);
  }
  const maximum = form === WITH_MAXIMUM ? Math.min(section.number(), allowed) : allowed;
  return [count, WITH_MAXIMUM, ...leb128(minimum), ...leb128(maximum)];
}
