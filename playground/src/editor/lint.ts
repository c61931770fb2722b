// Shows the compiler's diagnostics in the text, while it is being typed.

import { type Action, linter, type Diagnostic as Mark } from "@codemirror/lint";
import type { Extension, Text } from "@codemirror/state";
import type { Diagnostic, Fix, Project } from "nytrix";
import type { Compiler } from "../workers/compiler.js";

/** Gives the program as it is now, and the name of the file on show. */
export type Context = () => { project: Project; file: string };

export function lint(compiler: Compiler, context: Context): Extension {
  return linter(
    async ({ state: { doc } }) => {
      const { project, file } = context();
      const { diagnostics } = await compiler.call("check", project);
      return diagnostics.filter((found) => found.file === file).map((found) => toMark(found, doc));
    },
    { delay: 250 },
  );
}

function toMark(diagnostic: Diagnostic, checked: Text): Mark {
  const { code, severity, message, file, range, notes, fix } = diagnostic;
  return {
    from: range?.start.offset ?? 0,
    to: range?.end.offset ?? 0,
    severity: severity === "note" ? "info" : severity,
    source: code,
    message: [message, ...notes].join("\n"),
    actions: fix && fix.file === file ? [toAction(fix, checked)] : [],
  };
}

function toAction({ range, replacement }: Fix, checked: Text): Action {
  return {
    name: "Fix",
    apply(view) {
      // After an edit the range would point at other text. The next check offers the fix anew.
      if (!view.state.doc.eq(checked)) return;
      view.dispatch({
        changes: { from: range.start.offset, to: range.end.offset, insert: replacement },
      });
    },
  };
}
