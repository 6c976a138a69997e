// What the page says of a scan, and how the library's answers, or the server's, become that.

import { fromBase64 } from "./display.js";

/** @import { Answer } from "./edhs.js" */

/**
 * A genuine ticket, with the time and the gate of its admission, if it has one.
 * @typedef {object} Ticket
 * @property {Uint8Array<ArrayBuffer>} message
 * @property {string} signer
 * @property {number} time
 * @property {string} [gate]
 * @property {string} [scan] The id of the scan that admitted it.
 */

/**
 * @typedef {object} Verdict
 * @property {keyof typeof TITLES} kind
 * @property {string} [detail]
 * @property {string} [note] Whose admissions were looked at, unless they were all the gates'.
 * @property {Ticket} [ticket]
 */

/**
 * A line of the server's answers and history, or of an export.
 * @typedef {Omit<Answer, "status"> & {
 *   status: Answer["status"] | "duplicate" | "undone" | "twice", first_seen?: string, gate?: string, scan?: string,
 * }} Line
 */

export const TITLES = {
  checking: "Checking…",
  admit: "Admit",
  duplicate: "Already scanned",
  refused: "Refused",
  invalid: "Not valid",
  malformed: "Not valid",
  problem: "Cannot check",
  genuine: "Genuine ticket",
  undone: "Undone",
  joined: "Gate joined",
};

/**
 * @param {Line} line
 * @returns {Ticket}
 */
export function ticketOf({ message = "", message_base64: base64, signer, key = "", first_seen: time, gate, scan }) {
  return {
    message: base64 === undefined ? new TextEncoder().encode(message) : fromBase64(base64),
    signer: signer || key,
    time: time === undefined ? Date.now() : Date.parse(time),
    gate,
    scan,
  };
}

/**
 * @param {Line} answer
 * @returns {Verdict}
 */
export function verdictOf(answer) {
  const { status, reason = "" } = answer;
  const sentence = `${reason.charAt(0).toUpperCase()}${reason.slice(1)}.`;
  switch (status) {
    case "valid":
      return { kind: "admit", ticket: ticketOf(answer) };
    case "duplicate":
      return { kind: "duplicate", ticket: ticketOf(answer) };
    case "refused":
      return { kind: "refused", ticket: ticketOf(answer), detail: sentence };
    case "invalid":
      return { kind: "invalid", detail: sentence };
    case "malformed":
      return { kind: "malformed", detail: `This code is not a ticket: ${reason}.` };
    default:
      throw new Error(`the answer's status is ${status}`);
  }
}
