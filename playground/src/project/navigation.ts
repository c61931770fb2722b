// The address decides what is open: the draft, an example or a link. Changes to the last two are
// kept in the address, so they survive a reload and never touch the draft.

import { element, onClick } from "../dom.js";
import { examples, tour, welcome } from "../examples/index.js";
import { messageOf, showStatus } from "../status.js";
import { loadDraft, saveDraft } from "./draft.js";
import type { Work } from "./index.js";
import { decodeLink, encodeLink } from "./link.js";

/** Browsers refuse to change the address very often. */
const ADDRESS_DELAY_MS = 200;

const banner = element("banner", HTMLElement);
const bannerText = element("banner-text", HTMLElement);
const nextLesson = element("next-lesson", HTMLAnchorElement);
const menu = element("example", HTMLSelectElement);

export interface Workbench {
  read(): Work;
  open(work: Work): void;
}

export class Navigation {
  readonly #workbench: Workbench;
  #draft = loadDraft() ?? welcome;
  #isDraftOpen = true;
  /** Counts edits and moves, so that the late result of an earlier one is dropped. */
  #revision = 0;

  constructor(workbench: Workbench) {
    this.#workbench = workbench;
    for (const [label, group] of Object.entries({ Tour: tour, Examples: examples })) {
      const options = Object.assign(document.createElement("optgroup"), { label });
      options.append(...group.map(({ title, fragment }) => new Option(title, fragment)));
      menu.append(options);
    }
    menu.addEventListener("change", () => {
      location.hash = menu.value;
      menu.value = "";
    });
    onClick("keep", () => this.#keepAsDraft());
    addEventListener("hashchange", () => this.openAddress());
  }

  async openAddress(): Promise<void> {
    const revision = ++this.#revision;
    const fragment = location.hash;
    if (!fragment) return this.#show(loadDraft() ?? this.#draft, "draft", "");

    const example = [...tour, ...examples].find((example) => example.fragment === fragment);
    if (example) {
      const lesson = tour.indexOf(example);
      const kind = lesson < 0 ? "Example" : `Tour, ${lesson + 1} of ${tour.length}`;
      const next = lesson < 0 ? undefined : tour[lesson + 1];
      return this.#show(example.work, "visit", `${kind}: ${example.title}`, next?.fragment);
    }

    try {
      const work = await decodeLink(fragment);
      if (revision === this.#revision) this.#show(work, "visit", "A program from a link");
    } catch (error) {
      if (revision !== this.#revision) return;
      this.#show(loadDraft() ?? this.#draft, "draft", `${messageOf(error)} Here is your draft.`);
    }
  }

  save(): void {
    const revision = ++this.#revision;
    if (this.#isDraftOpen) this.#saveAsDraft();
    else setTimeout(() => this.#saveInAddress(revision), ADDRESS_DELAY_MS);
  }

  #saveAsDraft(): void {
    this.#draft = this.#workbench.read();
    if (!saveDraft(this.#draft)) showStatus("This browser will not save your program", "bad");
  }

  async #saveInAddress(revision: number): Promise<void> {
    if (revision !== this.#revision) return;
    try {
      const fragment = await encodeLink(this.#workbench.read());
      if (revision === this.#revision) history.replaceState(null, "", fragment);
    } catch (error) {
      showStatus(`Not saved. ${messageOf(error)}`, "bad");
    }
  }

  #keepAsDraft(): void {
    if (loadDraft() && !confirm("Replace your draft with this program?")) return;
    this.#saveAsDraft();
    location.hash = "";
  }

  #show(work: Work, kind: "draft" | "visit", message: string, next = ""): void {
    this.#isDraftOpen = kind === "draft";
    this.#workbench.open(work);
    banner.hidden = !message;
    banner.className = kind;
    bannerText.textContent = message;
    nextLesson.hidden = !next;
    nextLesson.href = next;
  }
}
