// What a ticket's link opens: the ticket, as a code to show at the gate. Nothing here uses it up.

import { causeOf, element } from "./display.js";
import { KeyStore } from "./key-store.js";
import { generate } from "./lean-qr/index.js";
import { keepSite } from "./offline.js";
import { search } from "./searcher.js";
import { showVerdict } from "./verdict-view.js";
import { verdictOf } from "./verdict.js";

/** @import { Verdict } from "./verdict.js" */

const link = location.origin + location.pathname + location.hash;

/** @returns {Promise<Verdict>} */
async function check() {
  const { file, problem } = await new KeyStore(() => {}).fresh();
  if (!file) return { kind: "problem", detail: problem };
  const answer = await search(file, link);
  if (answer.status !== "valid") return verdictOf(answer);
  return { ...verdictOf(answer), kind: "genuine", detail: "Show this code at the gate. Each ticket admits once." };
}

/** The gate decides, so the code is there even when this page cannot check it. */
function drawCode() {
  const canvas = element("ticket-code", HTMLCanvasElement);
  try {
    generate(link).toCanvas(canvas, { on: [0, 0, 0], off: [255, 255, 255], pad: 4 });
  } catch {
    canvas.remove(); // No QR code holds so long a link.
  }
}

document.title = "Ticket";
document.body.dataset.role = "guest";
document.querySelector('link[rel="manifest"]')?.remove(); // Or the home screen would get the scanner, not the ticket.
drawCode();
showVerdict({ kind: "checking" });
keepSite();
check().then(showVerdict, (error) => showVerdict({ kind: "problem", detail: `No verdict: ${causeOf(error)}.` }));
