// The header and its notices: the keys, the server, and the head count.

import { clockText, counted, element, printable } from "./display.js";
import { keysAreSaved } from "./key-store.js";
import * as ledger from "./ledger.js";
import { keepSite } from "./offline.js";
import { gateName, sharing } from "./server.js";

/** @import { Keys } from "./key-store.js" */

/**
 * A screen reader says an element's text whenever that is set, so it is set only when it changes.
 * @param {string} id
 * @param {string} text
 */
function write(id, text = "") {
  const target = element(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
}

let worksOffline = false;
let turns = 0;

/** @param {Keys} keys */
function writeReadiness({ file, size = 0, passedOver = 0, fetched = 0 }) {
  const parts = [
    `${counted(size, "key")} as of ${clockText(fetched)}`,
    ...(passedOver > 0 ? [`${passedOver} unusable`] : []),
    worksOffline ? "works offline" : "needs the network",
  ];
  write("readiness", file ? parts.join(" · ") : "");
}

/**
 * A browser may drop what it stores at any time, so "works offline" is found out afresh.
 * @param {Keys} keys
 */
export async function showKeys(keys) {
  const turn = ++turns;
  write("keys-notice", printable([keys.problem, keys.warning].filter(Boolean).join(" ")));
  writeReadiness(keys);
  const saved = await Promise.all([keepSite(), keysAreSaved()]);
  if (turn !== turns) return;
  worksOffline = saved.every(Boolean);
  writeReadiness(keys);
}

export async function showSharing() {
  const counts = await ledger.counts().catch(() => null);
  const name = printable(gateName.get());
  const waiting = counts?.unsent ? ` · ${counts.unsent} to send` : "";
  const words = {
    untried: "Asking the server…",
    absent: "This phone checks by itself",
    answers: `Shared, as ${name}${waiting}`,
    silent: `No answer from the server${waiting}`,
    refuses: "The server does not know this phone's link. Scan the stewards' link again",
  };
  write("sharing", words[sharing()]);
  element("sharing", HTMLElement).dataset.state = sharing();
  write("count", counts ? `(${counts.admitted.toLocaleString("en")})` : "");
  write("twice-notice", counts?.twice ? `${counted(counts.twice, "ticket")} got in twice. See List.` : "");
}
