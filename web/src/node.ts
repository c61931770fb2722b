// The little of Node that the library needs. An `import` of it would upset bundlers.

export interface NodePort {
  postMessage(message: unknown): void;
  on(event: "message" | "error", listener: (value: never) => void): void;
}

interface Modules {
  "node:fs/promises": { readFile(file: URL): Promise<BufferSource> };
  "node:worker_threads": {
    Worker: new (
      file: URL,
      options: { execArgv: string[] },
    ) => NodePort & { terminate(): Promise<unknown> };
    parentPort: NodePort | null;
  };
}

interface Process {
  getBuiltinModule?<Name extends keyof Modules>(name: Name): Modules[Name];
}

/** Undefined in a browser. */
export function nodeModule<Name extends keyof Modules>(name: Name): Modules[Name] | undefined {
  return (globalThis as { process?: Process }).process?.getBuiltinModule?.(name);
}
