// The row of file names above the editor, and the dialog that adds, renames and deletes files.

import { createButton, element, onClick } from "../dom.js";
import { ENTRY, MAX_FILES, nameProblem } from "../project/index.js";

const row = element("files", HTMLElement);
const addButton = element("add-file", HTMLButtonElement);
const changeButton = element("change-file", HTMLButtonElement);
const deleteButton = element("delete-file", HTMLButtonElement);
const dialog = element("file-dialog", HTMLDialogElement);
const nameField = element("file-name", HTMLInputElement);

export interface FileActions {
  select(name: string): void;
  add(name: string): void;
  renameCurrent(name: string): void;
  deleteCurrent(): void;
}

export class FileTabs {
  readonly #actions: FileActions;
  #names: string[] = [];
  #current = ENTRY;
  /** The file that the dialog is about, unless it is about a new one. */
  #subject: string | undefined;

  constructor(actions: FileActions) {
    this.#actions = actions;
    addButton.addEventListener("click", () => this.#ask(undefined));
    changeButton.addEventListener("click", () => this.#ask(this.#current));
    nameField.addEventListener("input", () => this.#validate());
    onClick("cancel-file", () => dialog.close());
    deleteButton.addEventListener("click", () => {
      dialog.close();
      if (confirm(`Delete ${this.#current}?`)) actions.deleteCurrent();
    });
    dialog.addEventListener("submit", () => {
      // Closing moves the focus back, so it must come before the editor takes it.
      dialog.close();
      if (this.#subject === undefined) actions.add(nameField.value.trim());
      else actions.renameCurrent(nameField.value.trim());
    });
  }

  show(names: string[], current: string): void {
    this.#names = names;
    this.#current = current;
    const tabs = names.map((name) => {
      const tab = createButton("", name, () => this.#actions.select(name));
      tab.ariaCurrent = String(name === current);
      return tab;
    });
    row.replaceChildren(...tabs);
    tabs[names.indexOf(current)]?.scrollIntoView({ block: "nearest", inline: "nearest" });
    addButton.disabled = names.length >= MAX_FILES;
    changeButton.hidden = current === ENTRY;
  }

  #ask(subject: string | undefined): void {
    this.#subject = subject;
    nameField.value = subject ?? "";
    deleteButton.hidden = subject === undefined;
    this.#validate();
    dialog.showModal();
  }

  #validate(): void {
    const taken = this.#names.filter((name) => name !== this.#subject);
    nameField.setCustomValidity(nameProblem(nameField.value.trim(), taken) ?? "");
  }
}
