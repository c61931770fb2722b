// Folders outside the checkout, and commands that run in them.

import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const TSC = fileURLToPath(new URL("../../node_modules/.bin/tsc", import.meta.url));

export class Scratch {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "nytrix-")));

  /** Gives a new folder to `use`, and removes it afterwards. */
  static async lend(use: (scratch: Scratch) => Promise<void>): Promise<void> {
    const scratch = new Scratch();
    await use(scratch).finally(() => rmSync(scratch.folder, { recursive: true }));
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  write(files: Record<string, string | Uint8Array>): void {
    for (const [name, contents] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), contents);
    }
  }

  run(command: string, args: string[], options: SpawnSyncOptions = {}) {
    const all = { cwd: this.folder, timeout: 60_000, ...options, encoding: "utf8" } as const;
    const { status, stdout, stderr } = spawnSync(command, args, all);
    return { status, stdout, stderr };
  }

  /** Checks TypeScript strictly, declaration files included. */
  typeCheck(file: string) {
    return this.run(TSC, ["--strict", "--noEmit", "--module", "nodenext", file]);
  }
}

export const SILENT_SUCCESS = { status: 0, stdout: "", stderr: "" };
