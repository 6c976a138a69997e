// Decides what a scan comes to. "admit" has one way out of here: the signature is valid, and the message is stored.

import { causeOf } from "./display.js";
import * as ledger from "./ledger.js";
import { Remote } from "./remote.js";

/** @import { Keys } from "./key-store.js" */
/** @import { Answer, Request } from "./search-worker.js" */

/**
 * @typedef {object} Verdict
 * @property {"checking" | "admit" | "duplicate" | "genuine" | "invalid" | "problem"} kind
 * @property {string} [detail]
 * @property {ledger.Entry} [ticket] Only for a valid signature. The time is that of its first scan.
 */

/** @type {Remote<Request, Answer>} */
const searcher = new Remote(new URL("search-worker.js", import.meta.url));

/** Any key will do to have the tables built, and this one is the curve's base point. */
const BASE_POINT = new Uint8Array(32).fill(0x66).fill(0x58, 0, 1);

/** Has the worker build its tables now, which would otherwise delay the first ticket. */
export function warmUp() {
  const payload = Uint8Array.of(...BASE_POINT, ...new Uint8Array(32));
  searcher.call({ keys: [BASE_POINT], payload, options: { bits: 8 } }).catch(() => {}); // A scan will report it.
}

export function stopSearch() {
  searcher.stop(new Error("the search was stopped"));
  warmUp();
}

/** @param {unknown} error */
function storageProblem(error) {
  const isFull = error instanceof Error && error.name === "QuotaExceededError";
  const cause = isFull ? "is full. Free some space" : `cannot be used (${causeOf(error)}). Leave private browsing`;
  return `The ticket could not be recorded, because this device's storage ${cause}, or use another device.`;
}

/**
 * @param {string | Uint8Array} payload
 * @param {Keys} keys
 * @param {boolean} checksIn Whether a valid ticket is used up.
 * @returns {Promise<Verdict>}
 */
export async function judge(payload, { set, problem }, checksIn) {
  if (!set) return { kind: "problem", detail: problem };
  const answer = await searcher.call({ keys: set.keys, payload, options: set.options });
  if (answer === "malformed") return { kind: "invalid", detail: "This code is not a ticket, or is incomplete." };
  if (answer === "unsigned") return { kind: "invalid", detail: "None of this venue's keys signed this code." };

  const ticket = { message: Uint8Array.from(answer.message), signer: set.signers[answer.key], time: Date.now() };
  if (!checksIn) {
    const earlier = await ledger.find(ticket.message).catch(() => undefined);
    return earlier ? { kind: "duplicate", ticket: earlier } : { kind: "genuine", ticket };
  }
  try {
    const earlier = await ledger.record(ticket);
    return earlier ? { kind: "duplicate", ticket: earlier } : { kind: "admit", ticket };
  } catch (error) {
    return { kind: "problem", detail: storageProblem(error) };
  }
}
