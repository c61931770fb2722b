// Turns the escape sequences for colour and emphasis into CSS, and drops all others.

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: escape sequences are made of them.
const SEQUENCE = /\x1b(?:\[([0-?]*)[ -/]*([@-~])|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])?/g;
const UNFINISHED = /\x1b(?:\[[0-?]{0,64}|\][^\x07\x1b\n]{0,512}\x1b?)?$/;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: see above.

interface Style {
  foreground?: string | undefined;
  background?: string | undefined;
  bold?: boolean;
  dim?: boolean;
  italic?: boolean;
  underline?: boolean;
  inverse?: boolean;
}

const CHANGES: Record<number, Style> = {
  1: { bold: true },
  2: { dim: true },
  3: { italic: true },
  4: { underline: true },
  7: { inverse: true },
  22: { bold: false, dim: false },
  23: { italic: false },
  24: { underline: false },
  27: { inverse: false },
  39: { foreground: undefined },
  49: { background: undefined },
};

export interface StyledText {
  text: string;
  css: string;
}

/** Decodes one stream, whose writes may end in the middle of a sequence. */
export class AnsiDecoder {
  #style: Style = {};
  #unfinished = "";

  decode(chunk: string): StyledText[] {
    const whole = this.#unfinished + chunk;
    this.#unfinished = UNFINISHED.exec(whole)?.[0] ?? "";
    const text = whole.slice(0, whole.length - this.#unfinished.length);

    const pieces: StyledText[] = [];
    let start = 0;
    for (const { 0: sequence, 1: parameters = "", 2: command, index } of text.matchAll(SEQUENCE)) {
      pieces.push({ text: text.slice(start, index), css: toCss(this.#style) });
      if (command === "m") this.#apply(parameters.split(";").map(Number));
      start = index + sequence.length;
    }
    pieces.push({ text: text.slice(start), css: toCss(this.#style) });
    return pieces.filter((piece) => piece.text);
  }

  #apply(codes: number[]): void {
    for (let code = codes.shift(); code !== undefined; code = codes.shift()) {
      this.#style = code === 0 ? {} : { ...this.#style, ...change(code, codes) };
    }
  }
}

/** Takes the code's parameters, if it has any, from the front of `rest`. */
function change(code: number, rest: number[]): Style | undefined {
  if (code === 38) return { foreground: extendedColour(rest) };
  if (code === 48) return { background: extendedColour(rest) };
  if (code >= 30 && code <= 37) return { foreground: paletteColour(code - 30) };
  if (code >= 40 && code <= 47) return { background: paletteColour(code - 40) };
  if (code >= 90 && code <= 97) return { foreground: paletteColour(code - 90 + 8) };
  if (code >= 100 && code <= 107) return { background: paletteColour(code - 100 + 8) };
  return CHANGES[code];
}

function extendedColour(rest: number[]): string {
  return rest.shift() === 5 ? paletteColour(rest.shift() ?? 0) : rgb(rest.splice(0, 3));
}

/** Of the 256, the first 16 follow the page's theme; then come a 6x6x6 cube and 24 greys. */
function paletteColour(index: number): string {
  if (index < 8) return `var(--ansi-${index})`;
  if (index < 16) return `color-mix(in srgb, var(--ansi-${index - 8}) 75%, var(--text))`;
  if (index >= 232) return rgb(Array(3).fill(8 + 10 * (index - 232)));
  const steps = [36, 6, 1].map((stride) => Math.floor((index - 16) / stride) % 6);
  return rgb(steps.map((step) => (step === 0 ? 0 : 55 + 40 * step)));
}

function rgb(channels: number[]): string {
  return `rgb(${channels.join(" ")})`;
}

function toCss(style: Style): string {
  const [colour, background] = style.inverse
    ? [style.background ?? "var(--panel)", style.foreground ?? "var(--text)"]
    : [style.foreground, style.background];
  const declarations = [
    colour && `color: ${colour}`,
    background && `background: ${background}`,
    style.bold && "font-weight: 700",
    style.dim && "opacity: 0.65",
    style.italic && "font-style: italic",
    style.underline && "text-decoration: underline",
  ];
  return declarations.filter(Boolean).join(";");
}
