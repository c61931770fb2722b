// Formats the file on show, as small edits that leave the cursor and the scroll position alone.

import type { ChangeSpec } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { messageOf, showStatus } from "../status.js";
import type { Compiler } from "../workers/compiler.js";

export async function formatView(view: EditorView, compiler: Compiler): Promise<void> {
  const { doc } = view.state;
  try {
    const { text, diagnostics } = await compiler.call("format", doc.toString());
    // The text may have been edited meanwhile, or another file chosen.
    if (view.state.doc !== doc) return;
    if (text === undefined) {
      const [first] = diagnostics;
      const place = first?.range ? `line ${first.range.start.line}: ` : "";
      showStatus(`Not formatted: ${place}${first?.message}`, "bad");
    } else {
      view.dispatch({ changes: changesBetween(doc.toString(), text), userEvent: "format" });
      showStatus("Formatted");
    }
  } catch (error) {
    showStatus(messageOf(error), "bad");
  }
}

/** The formatter changes only white space and commas, so both texts have the same runs between. */
function changesBetween(before: string, after: string): ChangeSpec[] {
  const gaps = (text: string) => [...text.matchAll(/([\s,]*)(?:[^\s,]|$)/g)];
  const wanted = gaps(after);
  const changes: ChangeSpec[] = [];
  for (const [number, { 0: run, 1: gap = "", index }] of gaps(before).entries()) {
    const insert = wanted[number]?.[1] ?? "";
    if (insert !== gap) changes.push({ from: index, to: index + gap.length, insert });
    if (run === gap) break;
  }
  return changes;
}
