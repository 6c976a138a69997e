// Decides what a scan comes to. "admit" has two ways out of here: the server said so; or the library, under keys.json's
// keys and rules, found the ticket valid, and its message is now stored on this device.

import { causeOf, clockText, randomId } from "./display.js";
import * as ledger from "./ledger.js";
import { search } from "./searcher.js";
import { gateName, isShared, sharing } from "./server.js";
import { ask, lastInStep, sendInTime } from "./sharing.js";
import { verdictOf } from "./verdict.js";

/** @import { KeyStore } from "./key-store.js" */
/** @import { Ticket, Verdict } from "./verdict.js" */

/** @param {unknown} error */
function storageProblem(error) {
  const isFull = error instanceof Error && error.name === "QuotaExceededError";
  const cause = isFull ? "is full. Free some space" : `cannot be used (${causeOf(error)}). Leave private browsing`;
  return `The ticket could not be recorded, because this device's storage ${cause}, or use another device.`;
}

function aloneNote() {
  const alone = "Only this phone was checked";
  if (sharing() === "absent") return `${alone}.`;
  if (sharing() === "refuses") return `${alone}: the server does not know its stewards' link.`;
  const since = lastInStep ? ` It knows the other gates' admissions up to ${clockText(lastInStep)}.` : "";
  return `${alone}: the server did not answer.${since}`;
}

/**
 * @param {string} payload
 * @param {string} scan
 * @returns {Promise<Verdict | null>}
 */
async function checkInAtServer(payload, scan) {
  const answer = await ask(payload, scan);
  if (answer === null) return null;
  const verdict = verdictOf(answer);
  const { kind, ticket } = verdict;
  // The admission is on the server's disk, whatever becomes of this copy.
  if (ticket && kind === "admit") await ledger.note({ ...ticket, scan }, true).catch(() => {});
  if (ticket && kind === "duplicate") await ledger.note(ticket, false).catch(() => {});
  return verdict;
}

/**
 * @param {KeyStore} keys
 * @param {string} payload
 * @param {string} scan
 * @param {AbortSignal} signal
 * @returns {Promise<Verdict>}
 */
async function checkInAlone(keys, payload, scan, signal) {
  const { file, problem } = await (isShared() ? keys.known() : keys.fresh());
  if (!file || problem) return { kind: "problem", detail: problem };
  const verdict = verdictOf(await search(file, payload, signal));
  if (verdict.kind !== "admit" || !verdict.ticket) {
    return sharing() === "absent" ? verdict : { ...verdict, note: aloneNote() };
  }
  const ticket = { ...verdict.ticket, gate: gateName.get(), scan };
  try {
    const earlier = await ledger.admitAlone(ticket);
    navigator.storage?.persist?.(); // Or a browser that is short of space may drop the list.
    return { kind: earlier ? "duplicate" : "admit", ticket: earlier ?? ticket, note: aloneNote() };
  } catch (error) {
    return { kind: "problem", detail: storageProblem(error) };
  }
}

/**
 * The verdict of the first reading that is a ticket.
 * @param {KeyStore} keys
 * @param {string[]} readings What the one code may be.
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function checkIn(keys, readings, id, signal) {
  /** @type {Verdict[]} */
  const failures = [];
  let asks = isShared();
  for (const [i, payload] of readings.entries()) {
    const scan = `${id}.${i}`;
    const answered = asks ? await checkInAtServer(payload, scan) : null;
    asks = answered !== null;
    const verdict = answered ?? (await checkInAlone(keys, payload, scan, signal));
    if (verdict.kind !== "invalid" && verdict.kind !== "malformed") return verdict;
    failures.push(verdict);
  }
  return failures.find(({ kind }) => kind === "invalid") ?? failures[0];
}

/**
 * Lets a ticket come in again. The record of its admission stays.
 * @param {Ticket} ticket
 * @returns {Promise<Verdict>}
 */
export async function undo(ticket) {
  await ledger.undo(ticket, { time: Date.now(), gate: gateName.get(), scan: randomId() });
  const isSent = isShared() && (await sendInTime());
  const note = isShared() ? "Only this phone knows, until the server answers." : "Only this phone knows.";
  return { kind: "undone", ticket, detail: "This ticket may come in again.", note: isSent ? undefined : note };
}
