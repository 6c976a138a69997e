// Shows the queue: its newest scan on the whole screen, and beneath that a numbered row for each recent one.

import { append, clockText, element, messageText, printable, twoTaps } from "./display.js";
import { detailOf, showVerdict } from "./verdict-view.js";
import { TITLES } from "./verdict.js";

/** @import { Scan, ScanQueue } from "./scan-queue.js" */
/** @import { Ticket, Verdict } from "./verdict.js" */

/** "Admit" leaves by itself, or it might be read as the answer for the next person, whose code did not scan. */
const ADMIT_MS = 6000;

/** @type {Partial<Record<Verdict["kind"], number[]>>} */
const VIBRATIONS = {
  admit: [80],
  duplicate: [150, 100, 150, 100, 150],
  refused: [400, 100, 400],
  invalid: [700],
  malformed: [700],
  problem: [300, 150, 300],
};

const next = element("next", HTMLButtonElement);
const undoButton = element("undo", HTMLButtonElement);

export class QueueView {
  /** @type {WeakMap<Verdict, HTMLElement>} */
  #rows = new WeakMap();
  /** @type {Verdict | null} */
  #verdict = null;
  #heading = "";
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #timer;
  #queue;
  #lingers;
  #undo;

  /**
   * @param {ScanQueue} queue
   * @param {(code: string) => boolean} lingers Whether a code is still in view, which keeps "Admit" on the screen.
   * @param {(ticket: Ticket) => void} undo
   */
  constructor(queue, lingers, undo) {
    this.#queue = queue;
    this.#lingers = lingers;
    this.#undo = undo;
    next.onclick = () => this.leave();
  }

  /** Leaves the verdict, or cancels the check that is to give one. */
  leave() {
    const { shown } = this.#queue;
    if (shown?.verdict.kind === "checking") this.#queue.cancel(shown);
    else this.#queue.dismiss();
  }

  draw() {
    const { recent, shown } = this.#queue;
    const rows = recent.map((scan) => {
      const row = this.#rows.get(scan.verdict) ?? this.#row(scan);
      this.#rows.set(scan.verdict, row);
      row.classList.toggle("shown", scan === shown);
      return row;
    });
    element("recent", HTMLElement).replaceChildren(...rows);
    element("recent", HTMLElement).scrollTop = 0;
    this.#fillScreen(shown);
  }

  /** @param {Scan} scan */
  #row(scan) {
    const { kind, ticket, note } = scan.verdict;
    const row = document.createElement("li");
    row.dataset.kind = kind;
    const details = append(row, "details");
    const summary = append(details, "summary");
    append(summary, "span", String(scan.number));
    append(summary, "strong", TITLES[kind]);
    append(summary, "bdi", ticket ? messageText(ticket.message) : detailOf(scan.verdict));
    const signer = ticket?.signer && `Signed by ${printable(ticket.signer)}.`;
    append(details, "p", [`${clockText(scan.time)}.`, ticket && detailOf(scan.verdict), signer, note].join(" "));
    if (kind === "checking") append(details, "button", "Cancel this check").onclick = () => this.#queue.cancel(scan);
    return row;
  }

  /** @param {Scan | null} scan */
  #fillScreen(scan) {
    const verdict = scan?.verdict ?? null;
    const repeated = scan?.isRepeated ? " · read twice, counts once" : "";
    const heading = scan ? `Scan ${scan.number} · ${clockText(scan.time)}${repeated}` : "";
    if (verdict === this.#verdict && heading === this.#heading) return;
    [this.#verdict, this.#heading] = [verdict, heading];

    const admission = verdict?.kind === "admit" || verdict?.kind === "duplicate" ? verdict.ticket : undefined;
    next.textContent = verdict?.kind === "checking" ? "Cancel" : "Next";
    undoButton.hidden = !admission;
    twoTaps(undoButton, "Undo", "Really undo?", () => admission && this.#undo(admission));
    showVerdict(verdict, heading);

    clearInterval(this.#timer);
    if (!scan) return;
    const { kind } = scan.verdict;
    if (kind === "admit") this.#timer = setInterval(() => this.#lingers(scan.code) || this.#queue.dismiss(), ADMIT_MS);
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(VIBRATIONS[kind] ?? []);
  }
}
