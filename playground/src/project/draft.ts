// Keeps the user's own work between visits. The page also works where storage is full or forbidden.

import { parseWork, type Work, workOf } from "./index.js";

/** Each version has its own key, so an older page never overwrites what a newer one saved. */
const KEY = "nytrix.playground.draft.v2";
/** Holds the bare text of one file. */
const VERSION_1_KEY = "nytrix.playground.draft.v1";

export function loadDraft(): Work | undefined {
  try {
    const json = localStorage.getItem(KEY);
    if (json !== null) return parseWork(json);
    const text = localStorage.getItem(VERSION_1_KEY);
    return text === null ? undefined : workOf(text);
  } catch {
    return undefined;
  }
}

/** Tells whether it could. */
export function saveDraft(work: Work): boolean {
  try {
    localStorage.setItem(KEY, JSON.stringify(work));
    return true;
  } catch {
    return false;
  }
}
