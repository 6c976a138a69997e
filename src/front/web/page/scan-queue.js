// The one line in which all scans wait. Each gets its own verdict, and keeps it. Only the newest may have the screen,
// since that is read as the answer for whoever stands at the gate now.

import { causeOf, randomId } from "./display.js";

/** @import { Verdict } from "./verdict.js" */

/**
 * @typedef {object} Scan
 * @property {number} number Counts up, for the steward.
 * @property {string} id Tells the server which scan is asked about again.
 * @property {string} code What was read, to know it again.
 * @property {(id: string, signal: AbortSignal) => Promise<Verdict>} decide Throws the signal's reason if it stops.
 * @property {Verdict} verdict
 * @property {number} time
 * @property {number} answered When it got its verdict, by `performance.now`; until then, `Infinity`.
 * @property {boolean} isRepeated Whether the code was read again before that.
 * @property {boolean} gaveWay
 */

/**
 * How long a scan waits behind another's search. That one then starts afresh whenever no other is waiting, so a
 * forged code at a deep gate holds nobody up, and a slow ticket is not lost.
 */
export const GIVE_WAY_MS = 4000;

const MOST_RECENT = 50;
const GIVE_WAY = new Error("the search gave way");
const CANCELLED = new Error("the search was stopped. Scan the code again");

export class ScanQueue {
  /**
   * The newest first. Every scan without a verdict is among them.
   * @type {Scan[]}
   */
  recent = [];
  /** @type {Scan | null} */
  shown = null;

  #count = 0;
  /** @type {{scan: Scan, stopper: AbortController, timer?: ReturnType<typeof setTimeout>} | null} */
  #running = null;
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /**
   * A code that is read again before its verdict is the same scan, or a good guest would be told "Already scanned".
   * @param {string} code
   * @param {Scan["decide"]} decide
   * @param {number} began When the code began to arrive, by `performance.now`.
   */
  add(code, decide, began = performance.now()) {
    const last = this.recent.find((scan) => scan.code === code);
    if (last && last.answered > began) {
      last.isRepeated = true;
      this.shown = last;
    } else {
      this.shown = {
        number: ++this.#count,
        // The server may have admitted a scan that had no verdict here. Under the same id, it says so again.
        id: last?.verdict.kind === "problem" ? last.id : randomId(),
        code,
        decide,
        verdict: { kind: "checking" },
        time: Date.now(),
        answered: Infinity,
        isRepeated: false,
        gaveWay: false,
      };
      this.recent = [this.shown, ...this.recent].filter((scan, i) => i < MOST_RECENT || scan.answered === Infinity);
    }
    this.#onChange();
    this.#advance();
  }

  /** Clears the screen. A verdict that is still to come goes to the recent ones alone. */
  dismiss() {
    if (this.shown === null) return;
    this.shown = null;
    this.#onChange();
  }

  /**
   * The scan still gets a verdict: that it was not checked, or its own if the search had ended.
   * @param {Scan} scan
   */
  cancel(scan) {
    if (scan === this.#running?.scan) this.#running.stopper.abort(CANCELLED);
    else if (scan.answered === Infinity) this.#fail(scan, CANCELLED);
  }

  #advance() {
    const waiting = this.recent.filter((scan) => scan.answered === Infinity && scan !== this.#running?.scan).reverse();
    const fresh = waiting.find((scan) => !scan.gaveWay);
    if (this.#running === null) {
      if (waiting.length > 0) this.#run(fresh ?? waiting[0]);
    } else if (fresh) {
      const { scan, stopper } = this.#running;
      this.#running.timer ??= setTimeout(() => stopper.abort(GIVE_WAY), scan.gaveWay ? 0 : GIVE_WAY_MS);
    }
  }

  /** @param {Scan} scan */
  async #run(scan) {
    this.#running = { scan, stopper: new AbortController() };
    this.#advance();
    try {
      this.#answer(scan, await scan.decide(scan.id, this.#running.stopper.signal));
    } catch (error) {
      if (error === GIVE_WAY) scan.gaveWay = true;
      else this.#fail(scan, error);
    }
    clearTimeout(this.#running.timer);
    this.#running = null;
    this.#advance();
  }

  /**
   * @param {Scan} scan
   * @param {unknown} error
   */
  #fail(scan, error) {
    this.#answer(scan, { kind: "problem", detail: `No verdict: ${causeOf(error)}.` });
  }

  /**
   * @param {Scan} scan
   * @param {Verdict} verdict
   */
  #answer(scan, verdict) {
    Object.assign(scan, { verdict, answered: performance.now() });
    this.#onChange();
  }
}
