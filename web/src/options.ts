// Checks the options that callers pass, since plain JavaScript has no compiler to do it.

export interface Rule {
  /** Completes "the option must be ...". */
  expected: string;
  accepts(value: unknown): boolean;
}

export function oneOf(...choices: unknown[]): Rule {
  return {
    expected: `one of ${choices.map((choice) => JSON.stringify(choice)).join(", ")}`,
    accepts: (value) => choices.includes(value),
  };
}

export function arrayOf(choices: readonly string[]): Rule {
  return {
    expected: `an array of ${choices.join(", ")}`,
    accepts: (value) => Array.isArray(value) && value.every((item) => choices.includes(item)),
  };
}

export function wholeNumber(greatest: number): Rule {
  return {
    expected: `a whole number from 0 to ${greatest}`,
    accepts: (value) => Number.isInteger(value) && Number(value) >= 0 && Number(value) <= greatest,
  };
}

export const objectOfStrings: Rule = {
  expected: "an object of strings",
  accepts: (value) =>
    Object(value) === value && Object.values(value ?? {}).every((it) => typeof it === "string"),
};

export const textOrBytes: Rule = {
  expected: "a string or a Uint8Array",
  accepts: (value) => typeof value === "string" || isBytes(value),
};

// Not `instanceof`, which refuses an array made in another frame or sandbox.
export function isBytes(value: unknown): value is Uint8Array {
  return Object.prototype.toString.call(value) === "[object Uint8Array]";
}

export function toBytes(data: string | Uint8Array): Uint8Array {
  return typeof data === "string" ? new TextEncoder().encode(data) : data;
}

/** Throws a `TypeError` for an option that has no rule, or that breaks its rule. */
export function checkOptions<T extends object>(options: T, rules: Record<keyof T, Rule>): void {
  if (typeof options !== "object" || options === null) {
    throw new TypeError("the options must be an object");
  }
  const known = new Map<string, Rule>(Object.entries(rules));
  for (const [name, value] of Object.entries(options)) {
    const rule = known.get(name);
    if (!rule) {
      const names = [...known.keys()].join(", ");
      throw new TypeError(`there is no option \`${name}\`; the options are ${names}`);
    }
    if (value !== undefined && !rule.accepts(value)) {
      throw new TypeError(`the option \`${name}\` must be ${rule.expected}`);
    }
  }
}

/** The message of whatever was thrown. */
export function describe(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
