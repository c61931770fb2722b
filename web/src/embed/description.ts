// What a module's custom section says of its exports and of the functions that it needs.

export type Type = string | { name: string; arguments: Type[] };

export interface Slot {
  name: string;
  type: Type;
}

export interface Signature {
  name: string;
  parameters: Slot[];
  result: Type;
}

/** A struct, or one variant of an enum. */
export interface RecordShape {
  kind: number;
  type: string;
  variant: string | null;
  fields: Slot[];
}

export interface Formula extends Signature {
  /** The bindings that were specialized to a value, with its encoding in hexadecimal. */
  constants?: (Slot & { value: string })[];
}

export interface Description {
  formula?: Formula;
  functions?: Signature[];
  host?: Signature[];
  records?: RecordShape[];
}

export function nameOf(type: Type): string {
  return typeof type === "string" ? type : type.name;
}

export function argumentsOf(type: Type): Type[] {
  return typeof type === "string" ? [] : type.arguments;
}

/** A lone argument is that of every item, also in a tuple. */
export function argumentOf(type: Type, index: number): Type {
  const all = argumentsOf(type);
  return all[all.length > 1 ? index : 0] ?? "any";
}

/** The type of a field, with the arguments of the enum `owner` in place of their numbers. */
export function within(owner: Type, type: Type): Type {
  if (typeof type === "string") return Number(type) >= 0 ? argumentOf(owner, Number(type)) : type;
  return { ...type, arguments: type.arguments.map((argument) => within(owner, argument)) };
}
