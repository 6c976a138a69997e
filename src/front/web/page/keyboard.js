// Hears a scanner that types, wherever the focus is, and keeps its keys from pressing the page's buttons.

/** No ticket has fewer characters, in any encoding. */
export const SHORTEST_TICKET = 75;

/** So many keys in a row, outside a field, are some code; fewer are stray. */
const SHORTEST_CODE = 4;

/** A scanner's keys are closer together than this, and its second Enter comes sooner. */
const BURST_MS = 300;

/** After such a silence, stray keys are forgotten, and a code is taken without its Enter. */
const IDLE_MS = 2000;

/** @typedef {{key: string, time: number}} Stroke */

/**
 * What the code may be. A pause is the end of some stray keys, or a hiccup of the scanner's radio, and only the
 * signature can tell which: so after the whole text comes what follows each of the longest pauses.
 * @param {Stroke[]} strokes
 */
export function readingsOf(strokes) {
  const pauses = strokes.slice(1).map(({ time }, i) => ({ start: i + 1, length: time - strokes[i].time }));
  pauses.sort((a, b) => b.length - a.length);
  const usual = pauses[pauses.length >> 1]?.length ?? 0;
  const breaks = pauses.filter(({ start, length }) => length > 30 + 3 * usual && strokes.length - start >= SHORTEST_TICKET);
  const text = strokes.map(({ key }) => key).join("");
  const starts = breaks.slice(0, 3).map(({ start }) => start);
  if (/^\D\d+$/.test(text)) starts.unshift(1); // One stray key before base10 shows without any pause.
  return [0, ...new Set(starts)].map((start) => text.slice(start));
}

/**
 * @param {HTMLInputElement} codeField A person may be typing a code here, so a silence ends nothing.
 * @param {() => void} onArrival Called when a code has begun.
 * @param {(readings: string[], began: number) => void} onCode
 */
export function listenToScanner(codeField, onArrival, onCode) {
  /** @type {Stroke[]} */
  let strokes = [];
  let ended = -Infinity;
  let putBack = () => {};
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  /** @param {boolean} isCode */
  function end(isCode) {
    const typed = strokes;
    strokes = [];
    clearTimeout(timer);
    if (!isCode) return;
    const entered = document.activeElement === codeField ? [codeField.value] : [];
    putBack();
    onCode([...entered, ...readingsOf(typed)], typed[0].time);
  }

  /** @param {KeyboardEvent} event */
  function onTerminator(event) {
    const isForThePage = event.target instanceof HTMLInputElement || event.key === "Tab";
    const isCode = strokes.length >= (isForThePage ? SHORTEST_TICKET : SHORTEST_CODE);
    if (isCode) ended = event.timeStamp;
    if (isCode || (event.key === "Enter" && event.timeStamp - ended < BURST_MS)) event.preventDefault();
    end(isCode);
  }

  /** @param {KeyboardEvent} event */
  function onCharacter(event) {
    const { key, target, timeStamp: time } = event;
    const field = target instanceof HTMLInputElement ? target : null;
    if (!field) event.preventDefault();
    if (strokes.length === 0) {
      const value = field?.value ?? "";
      putBack = () => void (field && (field.value = value));
    }
    if (strokes.push({ key, time }) === SHORTEST_CODE) onArrival();
    clearTimeout(timer);

    // Base45 may begin with a space, so a space presses a button only if nothing follows it.
    if (key === " " && strokes.length === 1 && target instanceof HTMLElement && target.matches("button, summary")) {
      timer = setTimeout(() => {
        end(false);
        target.click();
      }, BURST_MS);
    } else {
      timer = setTimeout(() => end(field !== codeField && strokes.length >= SHORTEST_TICKET), IDLE_MS);
    }
  }

  addEventListener("keydown", (event) => {
    const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey); // Windows gives AltGr as both.
    if (event.key === "Enter" || event.key === "Tab") onTerminator(event);
    else if (event.key?.length === 1 && !isShortcut) onCharacter(event);
  });
  // Firefox presses a button when the space comes up.
  addEventListener("keyup", (event) => event.key !== " " || event.preventDefault());
}
