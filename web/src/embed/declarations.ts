// Writes the TypeScript declarations of a module's exports and host functions. A name from the
// program is only ever a property or a parameter, so none can hide a type or end a declaration.

import {
  argumentOf,
  type Description,
  type Formula,
  nameOf,
  type RecordShape,
  type Signature,
  type Slot,
  type Type,
} from "./description.js";

/** A module accepts more forms of a value than it gives. */
type Direction = "accepted" | "given";

const SIMPLE_TYPES = new Map(
  Object.entries({
    any: "unknown",
    bool: "boolean",
    str: "string",
    bytes: "Uint8Array",
    int: "number | bigint",
    u64: "number | bigint",
    range: "{ start: number | bigint; stop: number | bigint; step: number | bigint }",
  }),
);
const NUMBERS = new Set("i8 i16 i32 u8 u16 u32 f32 f64 ptr".split(" "));

const IDENTIFIER = /^[A-Za-z_]\w*$/;
const RESERVED_WORDS = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval
  export extends false finally for function if implements import in instanceof interface let new
  null package private protected public return static super switch this throw true try typeof var
  void while with yield`.split(/\s+/),
);

export function declarationsOf(description: Description): string {
  const { functions = [], host = [], records = [], formula } = description;
  const writer = new Writer(records);
  const exports = functions.map((it) => writer.function(it, "accepted", "given"));
  const hostFunctions = host.map((it) => writer.function(it, "given", "accepted"));
  return [
    block("type Exports =", exports),
    block("type Host =", hostFunctions),
    ...(formula ? writer.formula(formula) : []),
    block("interface Types", writer.mentionedRecords()),
  ].join("\n");
}

class Writer {
  readonly #mentioned = new Set<string>();

  constructor(readonly records: RecordShape[]) {}

  function({ name, parameters, result }: Signature, inward: Direction, outward: Direction): string {
    const names = parameters.map((parameter) => parameter.name);
    const list = parameters.map(
      ({ type }, index) => `${parameterName(names, index)}: ${this.#type(type, inward)}`,
    );
    const returned = result === "nil" ? "void" : this.#type(result, outward);
    return `${key(name)}: (${list.join(", ")}) => ${returned}`;
  }

  formula({ parameters, constants = [], result }: Formula): string[] {
    const member = (mark: string) => (slot: Slot) =>
      `${key(slot.name)}${mark}: ${this.#type(slot.type, "accepted")}`;
    const members = [...parameters.map(member("")), ...constants.map(member("?"))];
    const returned = result === "nil" ? "undefined" : this.#type(result, "given");
    return [block("type Bindings =", members), `export type Result = ${returned};\n`];
  }

  mentionedRecords(): string[] {
    const members = [];
    // The loop also reaches the names that it adds.
    for (const name of this.#mentioned) {
      const shapes = this.records.filter((shape) => shape.type === name);
      members.push(`${key(name)}: ${shapes.map((it) => this.#shape(it)).join(" | ") || "never"}`);
    }
    return members;
  }

  #shape({ variant, fields }: RecordShape): string {
    const members = fields.map(({ name, type }) => `${key(name)}: ${this.#type(type, "given")}`);
    if (variant !== null) members.unshift(`$variant: ${quoted(variant)}`);
    return members.length > 0 ? `{ ${members.join("; ")} }` : "object";
  }

  #type(type: Type, direction: Direction): string {
    if (typeof type === "string") return simpleType(type, direction);
    const argument = (index: number) => this.#type(argumentOf(type, index), direction);
    const isAccepted = direction === "accepted";
    switch (type.name) {
      case "nullable":
        return `${argument(0)} | ${simpleType("nil", direction)}`;
      case "list":
        return isAccepted ? acceptedList(argument(0)) : `Array<${argument(0)}>`;
      case "set":
        return isAccepted
          ? `ReadonlySet<${argument(0)}> | ReadonlyArray<${argument(0)}>`
          : `Set<${argument(0)}>`;
      case "dict":
        return isAccepted
          ? acceptedDict(argumentOf(type, 0), argument(0), argument(1))
          : `Map<${argument(0)}, ${argument(1)}>`;
      case "tuple": {
        const isFixed = type.arguments.length > 1;
        const items = type.arguments.map((_, index) => argument(index)).join(", ");
        return `${isAccepted ? "readonly " : ""}${isFixed ? `[${items}]` : `(${argument(0)})[]`}`;
      }
      case "Result":
        return `{ ok: true; value: ${argument(0)} } | { ok: false; error: ${argument(1)} }`;
      default:
        this.#mentioned.add(type.name);
        return `Types[${quoted(type.name)}]`;
    }
  }
}

function simpleType(name: string, direction: Direction): string {
  const isAccepted = direction === "accepted";
  // The parameter of a generic enum.
  if (/^\d/.test(name)) return "unknown";
  if (name === "nil") return isAccepted ? "null | undefined" : "null";
  if (name === "bigint") return isAccepted ? "number | bigint" : "bigint";
  if (!NUMBERS.has(name)) return SIMPLE_TYPES.get(name) ?? "never";
  return isAccepted && !name.startsWith("f") ? "number | bigint" : "number";
}

function acceptedList(item: string): string {
  const array = `ReadonlyArray<${item}>`;
  const isNumeric = /^(number|unknown)/.test(item);
  return isNumeric ? `${array} | (ArrayBufferView & ArrayLike<${item}>)` : array;
}

function acceptedDict(keyType: Type, keys: string, values: string): string {
  const map = `ReadonlyMap<${keys}, ${values}>`;
  const takesStrings = ["str", "any"].includes(nameOf(keyType));
  return takesStrings ? `${map} | { readonly [key: string]: ${values} }` : map;
}

function block(heading: string, members: string[]): string {
  const body = members.map((member) => `\n  ${member};`).join("");
  return `export ${heading} {${body}${body && "\n"}}\n`;
}

function parameterName(names: string[], index: number): string {
  const name = names[index] ?? "";
  const suits = IDENTIFIER.test(name) && !RESERVED_WORDS.has(name) && names.indexOf(name) === index;
  return suits ? name : `$${index}`;
}

function key(name: string): string {
  return IDENTIFIER.test(name) ? name : quoted(name);
}

/** JSON leaves two characters as they are that end a line of TypeScript. */
function quoted(text: string): string {
  return JSON.stringify(text).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
}
