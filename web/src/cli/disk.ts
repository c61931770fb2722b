// The compiler's view of the disk, which is that of `ny`.

import * as fs from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve, sep } from "node:path";
import { Descriptor, readSome } from "./descriptors.js";
import { codeOf, Failure, reasonFor } from "./failure.js";

export const STDIN_NAME = "<stdin>";

/** Nothing larger is a source or a module, and a device or a pipe may have no end at all. */
const LARGEST_FILE_MIB = 256;

/** `bindings/src/disk.rs` calls the first three methods. */
export class Disk {
  /** Kept, because a pipe can be read only once. */
  readonly #filesRead = new Map<string, Uint8Array>();

  /** Undefined if there is no such file. Any other failure is thrown, as a string. */
  contents(path: string): Uint8Array | undefined {
    try {
      const contents = this.#filesRead.get(path) ?? readFile(path);
      this.#filesRead.set(path, contents);
      return contents;
    } catch (error) {
      // The search for a module tries `a/b.ny` where `a` may be a plain file.
      if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
      throw reasonFor(error);
    }
  }

  packageFolders(): string[] {
    const { NYTRIX_PKG_PATH = "", NYTRIX_PKG_HOME, NYTRIX_SYSTEM_PKG_HOME } = process.env;
    const folders = [
      ...NYTRIX_PKG_PATH.split(delimiter),
      NYTRIX_PKG_HOME,
      join(homedir(), ".nytrix/pkg"),
      NYTRIX_SYSTEM_PKG_HOME,
      "/usr/local/share/nytrix/pkg",
      "/usr/share/nytrix/pkg",
    ];
    return folders.flatMap((folder) => (folder ? [withSlashes(folder)] : []));
  }

  realPath(path: string): string {
    try {
      return withSlashes(fs.realpathSync.native(path));
    } catch {
      return withSlashes(resolve(path));
    }
  }

  /** Writes a module. A file is replaced whole, or left as it was. */
  save(path: string, wasm: Uint8Array): void {
    const target = this.realPath(path);
    // This catches `nytrix -o a.ny b.ny`, where the name of the output was forgotten.
    const isTarget = (read: string) => this.realPath(read) === target;
    if (path.endsWith(".ny") || [...this.#filesRead.keys()].some(isTarget)) {
      throw Failure.usage(`\`${path}\` names a source file; choose another output`);
    }
    try {
      const existing = fs.statSync(path, { throwIfNoEntry: false });
      // A device or a pipe cannot be replaced, only written to.
      if (existing && !existing.isFile()) fs.writeFileSync(path, wasm);
      else replace(target, wasm, existing?.mode);
    } catch (error) {
      throw new Failure(`cannot write \`${path}\`: ${reasonFor(error)}`);
    }
  }
}

/** The compiler's paths use `/` on every system. */
export function withSlashes(path: string): string {
  return path.replaceAll(sep, "/");
}

function readFile(path: string): Uint8Array {
  if (path === STDIN_NAME) return readAll(Descriptor.stdin);
  const descriptor = fs.openSync(path, "r");
  try {
    return readAll(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function readAll(descriptor: number): Uint8Array {
  const chunks = [];
  let size = 0;
  for (let chunk = readSome(descriptor); chunk.length > 0; chunk = readSome(descriptor)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > LARGEST_FILE_MIB << 20) throw new Error(`it is larger than ${LARGEST_FILE_MIB} MiB`);
  }
  return Buffer.concat(chunks);
}

function replace(path: string, bytes: Uint8Array, mode: number | undefined): void {
  const draft = join(path, "..", `.nytrix-${crypto.randomUUID()}`);
  try {
    fs.writeFileSync(draft, bytes, { flag: "wx" });
    if (mode !== undefined) fs.chmodSync(draft, mode);
    fs.renameSync(draft, path);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
