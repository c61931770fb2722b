import type { Ending } from "nytrix";
import { element } from "./dom.js";

const ENDINGS: Partial<Record<Ending, string>> = {
  "stack-overflow": "Stopped by a stack overflow",
  "output-limit": "Stopped for writing too much",
  trap: "Stopped by a trap",
};

const status = element("status", HTMLElement);

export function showStatus(text: string, mood: "good" | "bad" | "" = ""): void {
  status.textContent = text;
  status.className = mood;
}

export function showEnding({ ending, exitCode }: { ending: Ending; exitCode: number }): void {
  if (exitCode === 0) showStatus("Finished", "good");
  else showStatus(ENDINGS[ending] ?? `Exited with status ${exitCode}`, "bad");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
