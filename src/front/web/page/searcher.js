// The page's side of search-worker.js.

import { Remote } from "./remote.js";

/** @import { Answer } from "./edhs.js" */
/** @import { KeyFile, Reading, Request } from "./search-worker.js" */

const WORKER = new URL("search-worker.js", import.meta.url);

/** @type {Remote<Request, Answer>} */
const searcher = new Remote(WORKER);

/**
 * @param {KeyFile} file
 * @param {string} payload
 * @param {AbortSignal} [signal] Stops the search, which then throws the signal's reason.
 */
export async function search(file, payload, signal) {
  signal?.throwIfAborted();
  const stop = () => searcher.stop(signal?.reason);
  signal?.addEventListener("abort", stop);
  return searcher.call({ file, payload }).finally(() => signal?.removeEventListener("abort", stop));
}

/**
 * Has the worker read the keys and build its tables now, which would otherwise delay the next ticket.
 * @param {KeyFile} file
 */
export function warmUp(file) {
  searcher.call({ file, warmsUp: true }).catch(() => {}); // A scan will report it.
}

/**
 * What the library makes of a keys.json. This takes a worker of its own, since the other may be deep in a search.
 * @param {KeyFile} file
 */
export function readKeyFile(file) {
  /** @type {Remote<Request, Reading>} */
  const reader = new Remote(WORKER);
  return reader.call({ file }).finally(() => reader.stop(null));
}
