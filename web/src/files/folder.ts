// A tree of files, kept in the caller's map. Its root is both `/` and the working folder.

import type { FolderContents } from "../host/imports.js";
import { isBytes, toBytes } from "../options.js";

/** `docs/files.md` lists them. */
const ERRORS = {
  missing: -2,
  failed: -5,
  denied: -13,
  notFolder: -20,
  isFolder: -21,
  invalid: -22,
  noSpace: -28,
};

/** As `file_kind` gives them. */
const Kind = { nothing: 0, file: 1, folder: 2 } as const;

/** What a program may add, so that it cannot fill the page's memory. */
const ROOM = 256 * 2 ** 20;
/** What each file counts for, besides its name and its bytes. */
const FILE_COST = 256;

export class FileError {
  readonly number: number;

  constructor(reason: keyof typeof ERRORS) {
    this.number = ERRORS[reason];
  }
}

export class Folder {
  readonly #contents: FolderContents;
  readonly #isGranted: boolean;
  /** Files that this made with room after them, so that appending takes linear time. */
  readonly #extensible = new WeakSet<Uint8Array>();
  #room = ROOM;

  constructor(contents: FolderContents | undefined) {
    this.#contents = contents ?? new Map();
    this.#isGranted = contents !== undefined;
    this.#contents.forEach(checkEntry);
  }

  kind(path: string): number {
    return this.#kindOf(this.#resolve(path));
  }

  read(path: string): Uint8Array {
    return this.#bytesOf(this.#file(path));
  }

  list(path: string): Set<string> {
    const key = this.#resolve(`${path}${path && "/"}`);
    if (!this.#isFolder(key)) throw new FileError("missing");
    const start = key && `${key}/`;
    const below = [...this.#contents.keys()].filter((it) => it.startsWith(start) && it !== start);
    return new Set(below.map((it) => it.slice(start.length).replace(/\/.*/s, "")));
  }

  write(path: string, bytes: Uint8Array, appends: boolean): void {
    const key = this.#resolve(path);
    if (this.#isFolder(key) || path.endsWith("/")) throw new FileError("isFolder");
    const kept = appends ? this.#bytesOf(key) : new Uint8Array();
    this.#spend(FILE_COST + key.length + kept.length + bytes.length - this.#cost(key));
    this.#contents.set(key, this.#extended(kept, bytes));
  }

  remove(path: string): void {
    const key = this.#file(path);
    this.#spend(-this.#cost(key));
    this.#delete(key);
  }

  rename(fromPath: string, toPath: string): void {
    const [from, to] = [this.#resolve(fromPath), this.#resolve(toPath)];
    if (this.#kindOf(from) === Kind.nothing) throw new FileError("missing");
    if (from === to) return;
    if (this.#isFolder(from)) {
      this.#moveFolder(from, to);
      return;
    }
    if (this.#isFolder(to)) throw new FileError("isFolder");
    if (toPath.endsWith("/")) throw new FileError("notFolder");
    this.#spend(to.length - from.length - this.#cost(to));
    this.#contents.set(to, this.#contents.get(from) ?? "");
    this.#delete(from);
  }

  #moveFolder(from: string, to: string): void {
    if (from === "" || to.startsWith(`${from}/`)) throw new FileError("invalid");
    if (this.#contents.has(to)) throw new FileError("notFolder");
    if (this.#isFolder(to) && this.list(`/${to}`).size > 0) throw new FileError("failed");
    const moved = [...this.#contents].filter(([key]) => key.startsWith(`${from}/`));
    this.#spend(moved.length * (to.length - from.length));
    for (const [key, value] of moved) {
      this.#contents.delete(key);
      this.#contents.set(to + key.slice(from.length), value);
    }
    this.#delete(from);
  }

  /** The key for a path, which is "" for the root. Each name before a `/` must be that of a folder. */
  #resolve(path: string): string {
    if (path === "") throw new FileError("missing");
    if (!this.#isGranted) throw new FileError("denied");
    const names = path.split("/");
    const last = path.replace(/\/+$/, "").split("/").length - 1;
    let key = "";
    for (const [index, name] of names.entries()) {
      if (this.#contents.has(key)) throw new FileError("notFolder");
      if (index <= last && !this.#isFolder(key)) throw new FileError("missing");
      if (name === ".." && key === "") throw new FileError("denied");
      if (name === "..") key = parentOf(key);
      else if (name !== "" && name !== ".") key = key ? `${key}/${name}` : name;
    }
    return key;
  }

  #file(path: string): string {
    const key = this.#resolve(path);
    if (this.#contents.has(key)) return key;
    throw new FileError(this.#isFolder(key) ? "isFolder" : "missing");
  }

  #kindOf(key: string): number {
    if (this.#contents.has(key)) return Kind.file;
    return this.#isFolder(key) ? Kind.folder : Kind.nothing;
  }

  #bytesOf(key: string): Uint8Array {
    return toBytes(this.#contents.get(key) ?? "");
  }

  /** The folder around it stays, even if nothing else is in there. */
  #delete(key: string): void {
    this.#contents.delete(key);
    if (key.includes("/")) this.#contents.set(`${parentOf(key)}/`, "");
  }

  /** The caller may change the map between the calls of an instance, so no index would hold. */
  #isFolder(key: string): boolean {
    const start = `${key}/`;
    if (key === "" || this.#contents.has(start)) return true;
    if (this.#contents.has(key)) return false;
    for (const other of this.#contents.keys()) {
      if (other.startsWith(start)) return true;
    }
    return false;
  }

  #cost(key: string): number {
    return this.#contents.has(key) ? FILE_COST + key.length + this.#bytesOf(key).length : 0;
  }

  #spend(bytes: number): void {
    if (bytes > this.#room) throw new FileError("noSpace");
    this.#room -= bytes;
  }

  #extended(start: Uint8Array, more: Uint8Array): Uint8Array {
    const size = start.length + more.length;
    const fits = this.#extensible.delete(start) && size <= start.buffer.byteLength;
    const whole = new Uint8Array(
      fits ? start.buffer : new ArrayBuffer(size + start.length),
      0,
      size,
    );
    if (!fits) whole.set(start);
    whole.set(more, start.length);
    this.#extensible.add(whole);
    return whole;
  }
}

function parentOf(key: string): string {
  return key.slice(0, Math.max(key.lastIndexOf("/"), 0));
}

function checkEntry(value: unknown, key: string, contents: FolderContents): void {
  const names = String(key).replace(/\/$/, "").split("/");
  if (typeof key !== "string" || names.some((name) => /^\.{0,2}$|\0/.test(name))) {
    throw new TypeError(`\`${key}\` is not a plain relative path, such as \`data/a.txt\``);
  }
  for (let above = parentOf(key); above !== ""; above = parentOf(above)) {
    if (contents.has(above)) throw new TypeError(`\`${above}\` is both a file and a folder`);
  }
  if (typeof value !== "string" && !isBytes(value)) {
    throw new TypeError(`the contents of \`${key}\` must be a string or a Uint8Array`);
  }
}
