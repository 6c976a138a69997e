// Takes scans in turn, and decides which verdict has the screen, and for how long.

import { causeOf } from "./display.js";
import { stopSearch } from "./gate.js";
import { hideVerdict, showVerdict } from "./verdict-view.js";

/** @import { Verdict } from "./gate.js" */

/** How long a scan waits behind another's search. A forged code costs the whole search, and must not hold up a queue. */
const YIELD_MS = 4000;

/** "Admit" leaves by itself, or it might be read as the answer for the next person, whose code did not scan. */
const ADMIT_MS = 6000;

/** A ticket that was used up gets its "Admit" even if another scan is waiting, but only for so long. */
const BRIEF_ADMIT_MS = 1000;

let latest = 0;
let unanswered = 0;
let line = Promise.resolve();
/** @type {ReturnType<typeof setInterval> | undefined} */
let timer;

/**
 * @param {() => Promise<Verdict>} decide
 * @param {() => boolean} lingers Whether the code is still in view, which keeps "Admit" on the screen.
 */
export function submit(decide, lingers = () => false) {
  const turn = ++latest;
  clearInterval(timer);
  showVerdict({ kind: "checking" });
  if (unanswered++ > 0) timer = setInterval(stopSearch, YIELD_MS);
  line = line.then(async () => {
    if (turn === latest) clearInterval(timer);
    /** @type {Verdict} */
    const verdict = await decide().catch((error) => ({ kind: "problem", detail: `No verdict: ${causeOf(error)}.` }));
    if (turn !== latest && verdict.kind === "admit") {
      showVerdict(verdict);
      await new Promise((resolve) => setTimeout(resolve, BRIEF_ADMIT_MS));
      showVerdict({ kind: "checking" });
    }
    unanswered--;
    if (turn !== latest) return;
    showVerdict(verdict);
    if (verdict.kind === "admit") timer = setInterval(() => lingers() || dismiss(), ADMIT_MS);
  });
}

/** Leaves the verdict, unless one is still to come. */
export function dismiss() {
  if (unanswered > 0) return;
  clearInterval(timer);
  hideVerdict();
}

/** The scan still gets a verdict: that it was not checked, or its own if the search had ended. */
export function cancel() {
  if (unanswered > 0) stopSearch();
}
