// Unpacks tickets, off the page's thread.

import { EdhsError, load } from "./edhs.js";
import { serve } from "./remote.js";

/** @import { Edhs, Unpacked, UnpackOptions } from "./edhs.js" */
/** @typedef {{keys: Uint8Array[], payload: string | Uint8Array, options: UnpackOptions}} Request */
/** @typedef {Unpacked | "unsigned" | "malformed"} Answer */

/** @type {Edhs | undefined} */
let edhs;

/** @type {(request: Request) => Promise<Answer>} */
async function unpack({ keys, payload, options }) {
  edhs ??= await load();
  try {
    return edhs.unpack(keys, payload, options) ?? "unsigned";
  } catch (error) {
    if (error instanceof EdhsError && error.kind === "malformed") return "malformed";
    throw error;
  }
}

serve(unpack);
