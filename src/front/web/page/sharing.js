// Keeps the ledger and the server in step, and puts scans to the server.

import { sleep, toBase64, until, utf8 } from "./display.js";
import * as ledger from "./ledger.js";
import { gateName, request, token } from "./server.js";
import { ticketOf } from "./verdict.js";

/** @import { Line } from "./verdict.js" */

/** How long a guest waits for the server. */
const PATIENCE_MS = 1000;

const POLL_MS = 2000;
const TIMEOUT_MS = 10_000;
const MOST_LINES = 200;

/** @param {number} time */
const timeText = (time) => `${new Date(time).toISOString().slice(0, 19)}Z`;

/**
 * A line of JSON Lines, as in the server's own history.
 * @param {ledger.Deed} deed
 */
export function lineOf({ ticket: { message, signer, time, gate, scan }, undo }) {
  const text = utf8(message);
  return `${JSON.stringify({
    status: undo ? "undone" : "valid",
    ...(text === null ? { message_base64: toBase64(message) } : { message: text }),
    signer,
    first_seen: timeText(time),
    gate,
    ...(undo ? { undone_at: timeText(undo.time), undone_gate: undo.gate, scan: undo.scan } : { scan }),
  })}\n`;
}

async function sendAll() {
  for (let deeds; (deeds = await ledger.unsent(MOST_LINES)).length > 0; ) {
    // What this device did before it joined may have been at another event.
    const path = (await ledger.place())?.token === token.get() ? "admitted" : "admitted?only=accepted";
    const body = deeds.map(lineOf).join("");
    const { status, text } = await request(path, { body, signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (status !== 200) throw new Error(`the server answered ${status}`);
    await ledger.markSent(deeds, JSON.parse(text).left_out ?? []);
  }
}

/** @type {Promise<void> | null} */
let sending = null;

/** Sends in what this device did by itself. The server knows a line again, so a lost answer does no harm. */
async function sendJournal() {
  await sending; // It may have read the journal before the newest deed.
  await (sending ??= sendAll().finally(() => (sending = null)));
}

/** Whether all is sent before a guest has waited too long. The sending goes on in any case. */
export function sendInTime(signal = AbortSignal.timeout(PATIENCE_MS)) {
  return until(sendJournal().then(() => true), signal).catch(() => false);
}

/** Whether there was anything new. */
async function readHistory() {
  const place = await ledger.place();
  const isSameServer = place?.token === token.get();
  const path = `admitted?after=${isSameServer ? place.cursor : 0}`;
  const { status, headers, text } = await request(path, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (status !== 200 && status !== 410) throw new Error(`the server answered ${status}`);
  if (status === 410 || !isSameServer) {
    await ledger.restart(token.get()); // Another database, or an older copy of this one.
    return true;
  }
  /** @type {Line[]} */
  const lines = text.split("\n").flatMap((line) => (line === "" ? [] : [JSON.parse(line)]));
  const changes = lines.map((line) => ({ status: line.status, ticket: ticketOf(line) }));
  if (changes.length > 0) await ledger.follow(place, headers.get("Edhs-Cursor") ?? "0", changes);
  return changes.length > 0;
}

/** When this device last had all of the server's admissions; 0 if not since the page opened. */
export let lastInStep = 0;

/** @param {() => void} onRound */
export async function keepInStep(onRound) {
  for (;;) {
    if (token.get() !== "") {
      try {
        await sendJournal();
        while (await readHistory());
        lastInStep = Date.now();
      } catch {
        // The header says how the server answered, and the next round tries again.
      }
      onRound();
    }
    await sleep(POLL_MS);
  }
}

/**
 * Asks until the server answers or `signal` ends it: soon after a failure, and also beside a request that hangs.
 * @param {string} body
 * @param {AbortSignal} signal
 * @returns {Promise<Line | null>}
 */
async function insist(body, signal) {
  const tries = [];
  while (!signal.aborted) {
    tries.push(request("scans", { body, signal }));
    const first = Promise.any(tries).catch(() => sleep(100));
    const response = await Promise.race([first, sleep(PATIENCE_MS / 2)]);
    if (response) return response.status === 200 ? JSON.parse(response.text) : null;
  }
  return null;
}

/**
 * The server's answer, or null if it gives none in time. It must first have this device's own admissions and undos.
 * @param {string} payload
 * @param {string} scan The scan's id, under which the server gives one answer however often it is asked.
 */
export async function ask(payload, scan) {
  const unsent = await ledger.unsent(1).catch(() => []); // A device without storage can still ask.
  const signal = AbortSignal.timeout(PATIENCE_MS);
  if (unsent.length > 0 && !(await sendInTime(signal))) return null;
  return insist(JSON.stringify({ payload, gate: gateName.get(), scan }), signal);
}
