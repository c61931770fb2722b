// What `vite.config.ts` supplies.

/** The module and all that it imports, as the text of one classic script. */
declare module "*?script" {
  const script: string;
  export default script;
}

/** The size of the compiler's module. */
declare const COMPILER_BYTES: number;
