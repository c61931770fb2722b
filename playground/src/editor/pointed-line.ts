// Tints the source line of the instruction that is under the pointer in the pipeline.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

const tint = Decoration.line({ class: "pointed-at" });

/** The number of the line, or 0 for none. */
export const pointAtLine = StateEffect.define<number>();

export const pointedLine = StateField.define({
  create: () => Decoration.none,
  update(current, { effects, docChanged, newDoc }) {
    const line = effects.find((effect) => effect.is(pointAtLine))?.value;
    if (line === undefined) return docChanged ? Decoration.none : current;
    if (line < 1 || line > newDoc.lines) return Decoration.none;
    return Decoration.set(tint.range(newDoc.line(line).from));
  },
  provide: (field) => EditorView.decorations.from(field),
});
