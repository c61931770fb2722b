// One view over several files, each of which keeps its own selection and undo history.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { ENTRY, projectOf, type SourceFile, type SourceLine } from "../project/index.js";
import type { Compiler } from "../workers/compiler.js";
import { formatView } from "./format.js";
import { indentation } from "./indentation.js";
import { inspection } from "./inspect.js";
import { nytrix } from "./language.js";
import { lint } from "./lint.js";
import { pointAtLine, pointedLine } from "./pointed-line.js";
import { FileTabs } from "./tabs.js";
import { theme } from "./theme.js";
import { wrapping } from "./wrapping.js";

/** Columns count characters from 1, as in a panic's message. */
export interface Place extends SourceLine {
  column: number;
}

export interface EditorListeners {
  onChange(): void;
  /** The cursor has moved, and is on this line. */
  onMove(line: SourceLine): void;
}

interface OpenFile {
  name: string;
  state: EditorState;
}

export class Editor {
  readonly #view: EditorView;
  readonly #compiler: Compiler;
  readonly #tabs: FileTabs;
  readonly #extensions: Extension;
  readonly #onChange: () => void;
  #current: OpenFile;
  #files: OpenFile[];

  constructor(parent: HTMLElement, compiler: Compiler, { onChange, onMove }: EditorListeners) {
    const keys = [closeBracketsKeymap, defaultKeymap, historyKeymap, lintKeymap, indentWithTab];
    const context = () => ({ project: projectOf(this.files), file: this.#current.name });
    this.#compiler = compiler;
    this.#onChange = onChange;
    this.#extensions = [
      nytrix,
      indentation,
      theme,
      lint(compiler, context),
      inspection(compiler, context, (place) => this.reveal(place)),
      lineNumbers(),
      highlightActiveLine(),
      pointedLine,
      history(),
      bracketMatching(),
      closeBrackets(),
      indentOnInput(),
      keymap.of(keys.flat()),
      wrapping,
      EditorView.contentAttributes.of({ "aria-label": "Program" }),
      EditorView.updateListener.of((update) => {
        this.#current.state = update.state;
        if (update.docChanged) onChange();
        if (update.selectionSet) onMove(this.cursorLine);
      }),
    ];
    this.#current = this.#create({ name: ENTRY, text: "" });
    this.#files = [this.#current];
    this.#view = new EditorView({ parent, state: this.#current.state });
    this.#tabs = new FileTabs({
      select: (name) => this.#focus(name),
      add: (name) => this.#setFiles([...this.#files, this.#create({ name, text: "" })], name),
      renameCurrent: (name) => {
        this.#current.name = name;
        this.#setFiles(this.#files, name);
      },
      deleteCurrent: () => {
        const others = this.#files.filter((file) => file !== this.#current);
        this.#setFiles(others, ENTRY);
      },
    });
  }

  get files(): SourceFile[] {
    return this.#files.map(({ name, state }) => ({ name, text: state.doc.toString() }));
  }

  get cursorLine(): SourceLine {
    const { doc, selection } = this.#current.state;
    return { file: this.#current.name, line: doc.lineAt(selection.main.head).number };
  }

  format(): Promise<void> {
    return formatView(this.#view, this.#compiler);
  }

  /** Tints a line if its file is on show, in place of the last one. */
  pointAt(source: SourceLine | undefined): void {
    const line = source?.file === this.#current.name ? source.line : 0;
    this.#view.dispatch({ effects: pointAtLine.of(line) });
  }

  open(files: SourceFile[]): void {
    this.#files = files.map((file) => this.#create(file));
    this.#select(ENTRY);
  }

  /** Goes as near as it can, since the text may have changed. */
  reveal({ file, line, column }: Place): void {
    if (!this.#focus(file)) return;
    const { doc } = this.#view.state;
    const { from, text } = doc.line(Math.max(1, Math.min(line, doc.lines)));
    const before = [...text].slice(0, Math.max(0, column - 1)).join("");
    this.#view.dispatch({ selection: { anchor: from + before.length }, scrollIntoView: true });
  }

  #create({ name, text }: SourceFile): OpenFile {
    return { name, state: EditorState.create({ doc: text, extensions: this.#extensions }) };
  }

  #setFiles(files: OpenFile[], selected: string): void {
    this.#files = files;
    this.#focus(selected);
    this.#onChange();
  }

  #focus(name: string): boolean {
    const exists = this.#select(name);
    if (exists) this.#view.focus();
    return exists;
  }

  #select(name: string): boolean {
    const file = this.#files.find((file) => file.name === name);
    if (!file) return false;
    this.#current = file;
    this.#view.setState(file.state);
    this.#view.dispatch({
      selection: file.state.selection,
      effects: pointAtLine.of(0),
      scrollIntoView: true,
    });
    const names = this.#files.map((file) => file.name);
    this.#tabs.show(names, name);
    return true;
  }
}
