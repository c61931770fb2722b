// A link's fragment is `#v1=`, then the work as JSON, deflated with a checksum, in base64url.

import { fromBase64, toBase64 } from "../base64.js";
import { parseWork, type Work } from "./index.js";

const PREFIX = "#v1=";
/** A short link can inflate to gigabytes. */
const MAX_BYTES = 1_000_000;

export async function encodeLink(work: Work): Promise<string> {
  const json = new Blob([JSON.stringify(work)]);
  if (json.size > MAX_BYTES) throw new Error("This program is too large for a link");
  const deflated = json.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  return PREFIX + toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Rejects with a message for the user. */
export async function decodeLink(fragment: string): Promise<Work> {
  if (!fragment.startsWith(PREFIX) && /^#v\d+=/.test(fragment)) {
    throw new Error("This link was made by a newer playground.");
  }
  try {
    const base64 = fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
    const bytes = fromBase64(base64);
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return parseWork(await new Response(inflated.pipeThrough(limitSize())).text());
  } catch (cause) {
    throw new Error("This link is damaged, or was cut short.", { cause });
  }
}

function limitSize(): TransformStream<Uint8Array, Uint8Array> {
  let size = 0;
  return new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_BYTES) throw new Error("too large");
      controller.enqueue(chunk);
    },
  });
}
