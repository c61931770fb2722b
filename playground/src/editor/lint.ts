// Shows the compiler's diagnostics in the text, while it is being typed.

import { type Action, linter, type Diagnostic as Mark } from "@codemirror/lint";
import type { Extension, Text } from "@codemirror/state";
import type { Diagnostic, Fix } from "nytrix";

export type Check = (source: string) => Promise<Diagnostic[]>;

export function lint(check: Check): Extension {
  return linter(
    async ({ state: { doc } }) => (await check(doc.toString())).map((found) => toMark(found, doc)),
    { delay: 250 },
  );
}

function toMark({ code, severity, message, range, notes, fix }: Diagnostic, checked: Text): Mark {
  return {
    from: range?.start.offset ?? 0,
    to: range?.end.offset ?? 0,
    severity: severity === "note" ? "info" : severity,
    source: code,
    message: [message, ...notes].join("\n"),
    actions: fix ? [toAction(fix, checked)] : [],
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
