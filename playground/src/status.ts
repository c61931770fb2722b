import { element } from "./dom.js";

const status = element("status", HTMLElement);

export function showStatus(text: string, mood: "good" | "bad" | "" = ""): void {
  status.textContent = text;
  status.className = mood;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
