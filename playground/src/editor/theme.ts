// The colours are those of base.css, so the editor follows the page between light and dark.

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const syntax = HighlightStyle.define([
  { tag: [tags.keyword, tags.meta], color: "var(--keyword)" },
  { tag: tags.typeName, color: "var(--type)" },
  { tag: tags.function(tags.variableName), color: "var(--function)" },
  { tag: tags.string, color: "var(--string)" },
  { tag: [tags.number, tags.atom], color: "var(--constant)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

const chrome = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "13.5px / 1.55 var(--code)" },
  ".cm-content": { padding: "10px 0", caretColor: "var(--text)" },
  ".cm-content ::selection": { background: "var(--selection)" },
  ".cm-gutters": { border: "none", background: "var(--panel)", color: "var(--muted)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "3ch", padding: "0 10px" },
  ".cm-activeLine": { background: "var(--active-line)" },
  ".cm-line.pointed-at": { background: "var(--selection)" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--selection)" },
  ".cm-tooltip, .cm-panels": { background: "var(--page)", color: "var(--text)" },
  ".cm-tooltip": { border: "1px solid var(--border)", borderRadius: "6px", overflow: "hidden" },
  ".hover": { maxWidth: "60ch", padding: "6px 10px" },
  ".hover code": { font: "13px var(--code)" },
  ".hover p": { margin: "6px 0 0", color: "var(--muted)", whiteSpace: "pre-line" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { font: "13px / 1.5 var(--code)" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent)" },
  ".cm-completionDetail": { marginLeft: "2ch", fontStyle: "normal", opacity: "0.7" },
  ".cm-diagnostic": { maxWidth: "60ch", padding: "6px 10px" },
  ".cm-diagnosticAction": { height: "auto", background: "var(--accent)" },
});

export const theme = [chrome, syntaxHighlighting(syntax)];
