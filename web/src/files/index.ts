// The host functions of the capability `files`. They are loaded only for a module that uses one.

import { type Process, view } from "../host/imports.js";
import { toBytes } from "../options.js";
import { FileError, Folder } from "./folder.js";

const LONGEST_PATH = 4095;

export function fileFunctions(process: Process): WebAssembly.ModuleImports {
  const folder = new Folder(process.folder);
  let held: Uint8Array = new Uint8Array();

  const pathAt = (address: number, size: number) => decodePath(view(process, address, size));
  const hold = (bytes: Uint8Array): number => {
    held = bytes;
    return bytes.length;
  };
  return {
    file_read: (path: number, size: number) => attempt(() => hold(folder.read(pathAt(path, size)))),
    file_list: (path: number, size: number) =>
      attempt(() => hold(toBytes([...folder.list(pathAt(path, size)), ""].join("\0")))),
    file_take(data: number, capacity: number): number {
      const part = held.subarray(0, capacity >>> 0);
      view(process, data, capacity).set(part);
      held = new Uint8Array();
      return part.length;
    },
    file_write: (path: number, pathSize: number, data: number, size: number, append: number) =>
      attempt(() => folder.write(pathAt(path, pathSize), view(process, data, size), append !== 0)),
    file_kind: (path: number, size: number) =>
      Math.max(
        attempt(() => folder.kind(pathAt(path, size))),
        0,
      ),
    file_remove: (path: number, size: number) => attempt(() => folder.remove(pathAt(path, size))),
    file_rename: (from: number, fromSize: number, to: number, toSize: number) =>
      attempt(() => folder.rename(pathAt(from, fromSize), pathAt(to, toSize))),
  };
}

/** Gives the number that `action` gives, 0 if it gives none, or the number of its error. */
function attempt(action: () => unknown): number {
  try {
    return Number(action() ?? 0);
  } catch (error) {
    if (error instanceof FileError) return error.number;
    throw error;
  }
}

function decodePath(bytes: Uint8Array): string {
  if (bytes.length > LONGEST_PATH || bytes.includes(0)) throw new FileError("invalid");
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new FileError("invalid");
  }
}
