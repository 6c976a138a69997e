// Tells a new scan from a code that is still in view, and one code from several.

/** A code has left once it is missed for so long and in so many frames. Blur hides it briefly; a stall, in few frames. */
const GONE_MS = 2000;
const GONE_FRAMES = 5;

/** The same, before another code counts as being alone: of two in view, a frame often shows only one. */
const ASIDE_MS = 700;
const ASIDE_FRAMES = 3;

export class Sightings {
  /** @type {Map<string, {time: number, missed: number, isScanned: boolean}>} */
  #inView = new Map();

  /** @param {string} code */
  has(code) {
    return this.#inView.has(code);
  }

  /**
   * Takes the codes of one frame. Only a code that is alone is scanned, since nobody can tell which of two is meant.
   * `isWaiting` says that a new code is in view but not alone.
   * @param {string[]} codes
   * @param {number} time In milliseconds.
   * @returns {{scan?: string, isWaiting: boolean}}
   */
  see(codes, time) {
    for (const code of codes) this.#inView.set(code, { isScanned: false, ...this.#inView.get(code), time, missed: 0 });
    for (const [code, last] of this.#inView) {
      if (!codes.includes(code) && ++last.missed >= GONE_FRAMES && time - last.time >= GONE_MS) this.#inView.delete(code);
    }
    const present = [...this.#inView].filter(([, last]) => last.missed < ASIDE_FRAMES || time - last.time < ASIDE_MS);
    if (present.length !== 1) return { isWaiting: present.some(([, last]) => !last.isScanned) };
    const [[code, sighting]] = present;
    if (sighting.isScanned || sighting.missed > 0) return { isWaiting: false };
    sighting.isScanned = true;
    return { scan: code, isWaiting: false };
  }
}
