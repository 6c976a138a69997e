// The screen that a verdict fills.

import { agoText, clockText, element, messageText, printable } from "./display.js";
import { TITLES } from "./verdict.js";

/** @import { Verdict } from "./verdict.js" */

const screen = element("verdict", HTMLElement);
const message = element("verdict-message", HTMLElement);

/** @param {Verdict} verdict */
export function detailOf({ kind, detail = "", ticket }) {
  if (kind !== "duplicate" || !ticket) return printable(detail);
  const gate = ticket.gate ? `, by ${printable(ticket.gate)}` : "";
  return `First scanned ${agoText(ticket.time)}, at ${clockText(ticket.time)}${gate}.`;
}

/** A long message gets smaller type. If it still does not fit, the screen says that there is more. */
function fitMessage() {
  const overflows = () => message.scrollHeight > message.clientHeight + 1;
  const more = element("verdict-more", HTMLElement);
  more.hidden = true;
  screen.classList.remove("crowded");
  screen.classList.toggle("crowded", overflows());
  more.hidden = !overflows();
}
addEventListener("resize", fitMessage);

/**
 * The code field stays live beneath, and the recent scans above. Nothing else can be reached.
 * @param {Verdict | null} verdict
 * @param {string} heading Says which scan this is.
 */
export function showVerdict(verdict, heading = "") {
  const ticket = verdict?.ticket;
  const texts = {
    "verdict-scan": heading,
    "verdict-title": verdict && TITLES[verdict.kind],
    "verdict-detail": verdict && detailOf(verdict),
    "verdict-message": ticket && messageText(ticket.message),
    "verdict-signer": ticket?.signer && `Signed by ${printable(ticket.signer)}`,
    "verdict-note": verdict?.note,
  };
  for (const [id, text] of Object.entries(texts)) element(id, HTMLElement).textContent = text ?? "";
  if (verdict) screen.dataset.kind = verdict.kind;
  else delete screen.dataset.kind;
  screen.hidden = !verdict;
  for (const part of document.querySelectorAll(".covered")) part.toggleAttribute("inert", !screen.hidden);
  message.scrollTop = 0;
  fitMessage();
}
