import { getSystemErrorMap } from "node:util";
import { describe } from "../options.js";

/** Why the command stops short, and with what status. An empty message is not shown. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly status = 1,
  ) {
    super(message);
  }

  static usage(message: string): Failure {
    return new Failure(`${message}\n\nFor more information, try '--help'.`, 2);
  }
}

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

/** The system's words for an error, without Node's name of the call. */
export function reasonFor(error: unknown): string {
  const { errno = 0 } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? describe(error);
}
