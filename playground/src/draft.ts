// Keeps the editor's text between visits. The page also works where storage is full or forbidden.

const KEY = "nytrix.playground.draft.v1";

export function loadDraft(): string | undefined {
  try {
    return localStorage.getItem(KEY) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Tells whether it could. */
export function saveDraft(text: string): boolean {
  try {
    localStorage.setItem(KEY, text);
    return true;
  } catch {
    return false;
  }
}
