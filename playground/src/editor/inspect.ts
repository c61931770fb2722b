// Hover, completion and going to a definition, all answered by the compiler.

import {
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import type { Inspection } from "nytrix";
import { create } from "../dom.js";
import type { Compiler } from "../workers/compiler.js";
import type { Place } from "./index.js";
import type { Context } from "./lint.js";

type Ask = (offset: number) => Promise<Inspection>;

export function inspection(
  compiler: Compiler,
  context: Context,
  reveal: (place: Place) => void,
): Extension {
  const ask: Ask = (offset) => {
    const { project, file } = context();
    return compiler.call("inspect", project, { file, offset });
  };

  async function goToDefinition(view: EditorView, offset: number): Promise<void> {
    const { doc } = view.state;
    const { project } = context();
    const { definition } = await ask(offset);
    if (!definition || view.state.doc !== doc) return;
    const { file, range } = definition;
    // A range counts UTF-16 units, and a place counts characters.
    const { offset: start, line, column } = range.start;
    const before = String(project.files[file]).slice(start - column + 1, start);
    reveal({ file, line, column: [...before].length + 1 });
  }

  return [
    hoverTooltip((_view, offset) => describe(ask, offset), { hideOnChange: true }),
    // Nothing is selected at first, so Enter after a whole word still starts a new line.
    autocompletion({
      override: [(request) => complete(ask, request)],
      icons: false,
      selectOnOpen: false,
    }),
    keymap.of([
      {
        key: "F12",
        run(view) {
          void goToDefinition(view, view.state.selection.main.head);
          return true;
        },
      },
    ]),
    EditorView.domEventHandlers({
      mousedown(event, view) {
        const offset = view.posAtCoords(event);
        if (!(event.ctrlKey || event.metaKey) || offset === null) return false;
        void goToDefinition(view, offset);
        return true;
      },
    }),
  ];
}

async function describe(ask: Ask, offset: number): Promise<Tooltip | null> {
  const { hover } = await ask(offset);
  if (!hover) return null;
  const dom = create("div", "hover", create("code", "", hover.signature));
  if (hover.docs) dom.append(create("p", "", hover.docs));
  const { start, end } = hover.range;
  return { pos: start.offset, end: end.offset, above: true, create: () => ({ dom }) };
}

async function complete(ask: Ask, request: CompletionContext): Promise<CompletionResult | null> {
  const from = request.matchBefore(/\w+/)?.from ?? request.pos;
  const startsName = request.matchBefore(/\b[A-Za-z_]\w*\.?|[)\]"']\./);
  const token = syntaxTree(request.state).resolveInner(request.pos, -1).name;
  if (!request.explicit && (!startsName || token === "string" || token === "comment")) return null;

  const { completions } = await ask(request.pos);
  const options = completions.map(({ name, detail }) => ({ label: name, detail }));
  return { from, options, validFor: /^\w*$/ };
}
