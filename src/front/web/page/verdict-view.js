// The screen that a verdict fills.

import { agoText, clockText, element, messageText, printable } from "./display.js";

/** @import { Verdict } from "./gate.js" */

/** @type {Record<Verdict["kind"], {title: string, vibration: number[]}>} */
const KINDS = {
  checking: { title: "Checking…", vibration: [] },
  admit: { title: "Admit", vibration: [80] },
  duplicate: { title: "Already scanned", vibration: [150, 100, 150, 100, 150] },
  genuine: { title: "Genuine, not checked in", vibration: [] },
  invalid: { title: "Not valid", vibration: [700] },
  problem: { title: "Cannot check", vibration: [300, 150, 300] },
};

const screen = element("verdict", HTMLElement);

/** @param {Verdict} verdict */
function detailOf({ kind, detail = "", ticket }) {
  if (kind === "genuine") return "Opening a link does not use a ticket up. A steward scans it at the gate.";
  return kind === "duplicate" && ticket ? `First scanned ${agoText(ticket.time)}, at ${clockText(ticket.time)}` : detail;
}

/** @param {Record<string, string>} texts By the ids of their elements. */
function write(texts) {
  for (const [id, text] of Object.entries(texts)) element(id, HTMLElement).textContent = text;
}

/**
 * The code field stays live beneath, for a keyboard scanner. Nothing else there can be reached.
 * @param {boolean} covered
 */
function cover(covered) {
  screen.hidden = !covered;
  for (const part of document.querySelectorAll(".covered")) part.toggleAttribute("inert", covered);
}

/** @param {Verdict} verdict */
export function showVerdict(verdict) {
  const { kind, ticket } = verdict;
  const { title, vibration } = KINDS[kind];
  screen.dataset.kind = kind;
  cover(true);
  write({
    "verdict-title": title,
    "verdict-detail": detailOf(verdict),
    "verdict-message": ticket ? messageText(ticket.message) : "",
    "verdict-signer": ticket ? `Signed by ${printable(ticket.signer)}` : "",
    next: kind === "checking" ? "Cancel" : "Next",
    "last-scan": kind === "admit" && ticket ? `In at ${clockText(ticket.time)}: ${messageText(ticket.message)}` : "",
  });
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(vibration);
}

export function hideVerdict() {
  cover(false);
  delete screen.dataset.kind;
  write({ "verdict-title": "", "verdict-detail": "", "verdict-message": "", "verdict-signer": "" });
}
