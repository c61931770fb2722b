// Colours Nytrix source. It guesses from the spelling alone, and never decides what is valid.

import { StreamLanguage, type StringStream } from "@codemirror/language";

const KEYWORDS =
  words(`as asm async await break case catch comptime continue def defer del elif else
  embed enum extern fn for goto if impl in lambda layout match module mut operator return sizeof
  struct trait try use while with`);
const CONSTANTS = words("true false nil none NULL");
const TYPES = words(`any bigint bool bytes dict f32 f64 float i8 i16 i32 i64 int list ptr range set
  str tuple u8 u16 u32 u64`);

const NUMBER = /^(?:0[xob][\da-f_]+|\d[\d_]*(?:\.\d[\d_]*)?(?:e[+-]?\d+)?)(?:[iuf]\d+)?/i;
const CLOSING_BRACKETS: Record<string, string> = { "{": "}", "[": "]", "(": ")", "<": ">" };

interface State {
  /** The string or block comment that is still open. */
  open: { style: "string" | "comment"; upToItsEnd: RegExp } | undefined;
}

export const nytrix = StreamLanguage.define<State>({
  name: "nytrix",
  startState: () => ({ open: undefined }),
  token(stream, state) {
    state.open ??= openString(stream) ?? openBlockComment(stream);
    if (!state.open) return simpleToken(stream);

    const { style, upToItsEnd } = state.open;
    if (stream.match(upToItsEnd)) state.open = undefined;
    else stream.skipToEnd();
    return style;
  },
  languageData: { commentTokens: { line: ";;" }, indentOnInput: /^\s*[}\])]$/ },
});

function openString(stream: StringStream): State["open"] {
  const quote = take(stream, /^f?("""|'''|"|')/)?.[1];
  if (!quote) return undefined;
  const body = quote.length === 3 ? ".*?" : `(?:\\\\.|[^\\\\${quote}])*`;
  return { style: "string", upToItsEnd: new RegExp(`^${body}${quote}`) };
}

function openBlockComment(stream: StringStream): State["open"] {
  const marker = take(stream, /^;([{[(<]|[A-Za-z_]\w*)/)?.[1];
  if (!marker) return undefined;
  const bracket = marker.length === 1 && CLOSING_BRACKETS[marker];
  const end = bracket ? `\\${bracket}` : `\\b${marker}`;
  return { style: "comment", upToItsEnd: new RegExp(`^.*?${end};`) };
}

function simpleToken(stream: StringStream): string | null {
  if (stream.eatSpace()) return null;
  if (stream.match(/^(?:;|#!).*/)) return "comment";
  if (stream.match(NUMBER)) return "number";
  if (stream.match(/^[@#]\w+/)) return "meta";
  if (stream.match(/^\w+/)) return nameStyle(stream.current(), stream.peek());
  stream.next();
  return null;
}

function nameStyle(name: string, next: string | undefined): string | null {
  if (KEYWORDS.has(name)) return "keyword";
  if (CONSTANTS.has(name)) return "atom";
  if (/^[A-Z]\w*[a-z]/.test(name)) return "typeName";
  if (next === "(") return "variableName.function";
  return TYPES.has(name) ? "typeName" : null;
}

function take(stream: StringStream, pattern: RegExp): RegExpMatchArray | undefined {
  const found = stream.match(pattern);
  return Array.isArray(found) ? found : undefined;
}

function words(text: string): Set<string> {
  return new Set(text.split(/\s+/));
}
