// Lists the imports of a module that the compiler has just made. Asking the engine would have it
// compile the module, which the caller may never run here.

import type { Import } from "./types.js";

const HEADER_SIZE = 8;
const IMPORT_SECTION = 2;

export function importsOf(wasm: Uint8Array): Import[] {
  let at = HEADER_SIZE;
  const leb128 = (): number => {
    const byte = wasm[at++] ?? 0;
    return byte < 128 ? byte : byte - 128 + 128 * leb128();
  };
  const sized = (): Uint8Array => {
    const size = leb128();
    at += size;
    return wasm.subarray(at - size, at);
  };

  while (at < wasm.length && wasm[at++] !== IMPORT_SECTION) sized();
  const _sectionSize = leb128();
  const decoder = new TextDecoder();
  return Array.from({ length: leb128() }, () => {
    const entry = { module: decoder.decode(sized()), name: decoder.decode(sized()) };
    // Every import is a function: a kind, then the index of its type.
    const [_kind, _type] = [leb128(), leb128()];
    return entry;
  });
}
