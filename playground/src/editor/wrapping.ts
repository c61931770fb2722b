// Long lines wrap, and go on further in than they began, so that blocks keep their shape.

import { RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";

const EXTRA_COLUMNS = 3;
/** Any more would leave no room on a phone. */
const MAX_COLUMNS = 15;

function hangingIndents({ state: { doc }, viewport }: EditorView): DecorationSet {
  const indents = new RangeSetBuilder<Decoration>();
  const last = doc.lineAt(viewport.to).number;
  for (let number = doc.lineAt(viewport.from).number; number <= last; number++) {
    const { from, text } = doc.line(number);
    const columns = Math.min(text.search(/[^ ]|$/) + EXTRA_COLUMNS, MAX_COLUMNS);
    const style = `text-indent: -${columns}ch; padding-left: calc(${columns}ch + 6px)`;
    indents.add(from, from, Decoration.line({ attributes: { style } }));
  }
  return indents.finish();
}

const indents = ViewPlugin.define(
  (view) => ({
    decorations: hangingIndents(view),
    update({ docChanged, viewportChanged }) {
      if (docChanged || viewportChanged) this.decorations = hangingIndents(view);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);

export const wrapping = [EditorView.lineWrapping, indents];
