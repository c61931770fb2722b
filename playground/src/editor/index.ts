import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { indentation } from "./indentation.js";
import { nytrix } from "./language.js";
import { type Check, lint } from "./lint.js";
import { theme } from "./theme.js";

export interface EditorOptions {
  parent: HTMLElement;
  text: string;
  check: Check;
  onChange(text: string): void;
}

export class Editor {
  readonly #view: EditorView;

  constructor({ parent, text, check, onChange }: EditorOptions) {
    const keys = [closeBracketsKeymap, defaultKeymap, historyKeymap, lintKeymap, indentWithTab];
    const extensions = [
      nytrix,
      indentation,
      theme,
      lint(check),
      lineNumbers(),
      highlightActiveLine(),
      history(),
      bracketMatching(),
      closeBrackets(),
      indentOnInput(),
      keymap.of(keys.flat()),
      EditorView.contentAttributes.of({ "aria-label": "Program" }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) onChange(this.text);
      }),
    ];
    this.#view = new EditorView({ parent, doc: text, extensions });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Replaces the text with an edit, so that undo brings the old one back. */
  replace(text: string): void {
    const changes = { from: 0, to: this.#view.state.doc.length, insert: text };
    this.#view.dispatch({ changes, selection: { anchor: 0 }, scrollIntoView: true });
  }
}
