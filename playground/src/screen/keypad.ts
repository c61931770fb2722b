// Keys for a device that has only a touch screen.

import { create } from "../dom.js";

export interface Key {
  label: string;
  /** As in a `KeyboardEvent`. */
  code: string;
  /** What a terminal sends for it. */
  text: string;
}

const KEYS: Key[] = [
  { label: "←", code: "ArrowLeft", text: "\x1b[D" },
  { label: "↑", code: "ArrowUp", text: "\x1b[A" },
  { label: "↓", code: "ArrowDown", text: "\x1b[B" },
  { label: "→", code: "ArrowRight", text: "\x1b[C" },
  { label: "Space", code: "Space", text: " " },
  { label: "⏎", code: "Enter", text: "\r" },
  { label: "Esc", code: "Escape", text: "\x1b" },
];

export function createKeypad(press: (key: Key) => void, release: (key: Key) => void): HTMLElement {
  const buttons = KEYS.map((key) => {
    const button = create("button", "", key.label);
    button.ariaLabel = key.code;
    button.addEventListener("pointerdown", () => press(key));
    button.addEventListener("lostpointercapture", () => release(key));
    button.addEventListener("pointerup", () => release(key));
    // A long touch would open a menu, and let go of the key.
    button.addEventListener("contextmenu", (event) => event.preventDefault());
    return button;
  });
  return create("div", "keypad", ...buttons);
}
