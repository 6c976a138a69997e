// Tells a new scan from a code that is still in view.

/** A code has left once it is missed for so long and in so many frames. Blur hides it briefly; a stall, in few frames. */
const GONE_MS = 2000;
const GONE_FRAMES = 5;

/** The least time that a verdict has the screen, should two codes be in view. */
const BETWEEN_SCANS_MS = 1000;

export class Sightings {
  /** @type {Map<string, {time: number, missed: number}>} */
  #inView = new Map();
  #latest = { name: "", time: -Infinity };

  /** Whether the code that was scanned last is still in view. */
  get lingers() {
    return this.#inView.has(this.#latest.name);
  }

  /**
   * Takes the codes of one frame, with the one that is aimed at first. Returns that one if it is a new scan.
   * @template {string | Uint8Array} Code
   * @param {Code[]} codes
   * @param {number} time In milliseconds.
   */
  see(codes, time) {
    const names = codes.map(String);
    for (const [name, last] of this.#inView) {
      if (names.includes(name)) this.#inView.set(name, { time, missed: 0 });
      else if (++last.missed >= GONE_FRAMES && time - last.time >= GONE_MS) this.#inView.delete(name);
    }
    if (codes.length === 0 || this.#inView.has(names[0]) || time - this.#latest.time < BETWEEN_SCANS_MS) return null;
    this.#inView.set(names[0], { time, missed: 0 });
    this.#latest = { name: names[0], time };
    return codes[0];
  }
}
