// Reads keys.json and checks tickets, off the page's thread.

import { EdhsError, load } from "./edhs.js";
import { serve } from "./remote.js";

/** @import { Answer, Edhs, ErrorKind, KeySet } from "./edhs.js" */

/** @typedef {{id: string, content: Blob}} KeyFile The id stands for the content, which may be megabytes. */
/** @typedef {{file: KeyFile, payload?: string, warmsUp?: boolean}} Request */
/** @typedef {Omit<KeySet, "check"> | {fault: string, kind: ErrorKind}} Reading */

/** Any point will do to have the tables built, and this one is the curve's base point. */
const BASE_POINT = new Uint8Array(32).fill(0x66).fill(0x58, 0, 1);

/** @type {Promise<Edhs> | undefined} */
let loading;
/** @type {{id: string, keys: Promise<KeySet>} | undefined} */
let last;

/** @param {KeyFile} file */
async function read({ content }) {
  const edhs = await (loading ??= load());
  return edhs.readKeySet(new Uint8Array(await content.arrayBuffer()));
}

/** @type {(request: Request) => Promise<Answer | Reading>} */
async function answer({ file, payload, warmsUp }) {
  if (last?.id !== file.id) last = { id: file.id, keys: read(file) };
  if (payload !== undefined) return (await last.keys).check(payload);
  try {
    const { size, passedOver, maxBits, namesEvent } = await last.keys;
    if (warmsUp) (await loading)?.unpack([BASE_POINT], Uint8Array.of(...BASE_POINT, ...new Uint8Array(32)), { bits: 8 });
    return { size, passedOver, maxBits, namesEvent };
  } catch (error) {
    if (!(error instanceof EdhsError) || error.kind === "internal") throw error;
    return { fault: error.message, kind: error.kind };
  }
}

serve(answer);
