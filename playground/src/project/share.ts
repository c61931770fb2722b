import { element } from "../dom.js";
import { messageOf, showStatus } from "../status.js";
import type { Work } from "./index.js";
import { encodeLink } from "./link.js";

const dialog = element("share-dialog", HTMLDialogElement);
const field = element("link", HTMLInputElement);
const note = element("link-note", HTMLElement);

export async function share(work: Work): Promise<void> {
  try {
    field.value = new URL(await encodeLink(work), location.href).href;
  } catch (error) {
    return showStatus(messageOf(error), "bad");
  }
  note.textContent = "It holds the files, the input and the options.";
  dialog.showModal();
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    note.prepend("Copied. ");
  } catch {
    // The link is selected, ready to be copied by hand.
  }
}
