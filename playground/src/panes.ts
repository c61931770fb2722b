// The buttons that choose what is shown beside the editor.

import { element } from "./dom.js";

const buttons = [...element("panes", HTMLElement).querySelectorAll("button")];

export function showPane(id: string): void {
  for (const button of buttons) {
    button.ariaCurrent = String(button.value === id);
    element(button.value, HTMLElement).hidden = button.value !== id;
  }
}

for (const button of buttons) button.addEventListener("click", () => showPane(button.value));
