import { indentService, indentUnit } from "@codemirror/language";

/** Keeps the indentation of the line before, one step more after an opening bracket. */
export const indentation = [
  indentUnit.of("   "),
  indentService.of((context, position) => {
    // Enter asks about a line that starts at `position` and does not exist yet.
    const { doc } = context.state;
    const end = context.simulatedBreak === position ? position : doc.lineAt(position).from - 1;
    if (end < 0) return 0;

    const previous = doc.sliceString(doc.lineAt(end).from, end);
    const opens = /[{[(]$/.test(previous.trimEnd());
    const closes = /^\s*[}\])]/.test(context.textAfterPos(position));
    const indent = context.countColumn(previous, previous.search(/\S|$/));
    return Math.max(0, indent + (Number(opens) - Number(closes)) * context.unit);
  }),
];
