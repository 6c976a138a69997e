// The page's small helpers: its elements, and bytes and times as text.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${type.name} #${id}`);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {HTMLElement} parent
 * @param {Tag} tag
 */
export function append(parent, tag, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

/**
 * Makes a button ask before it acts. A dialog of the browser's would take a scanner's Enter for a yes.
 * @param {HTMLButtonElement} button
 * @param {string} label
 * @param {string} question
 * @param {() => void} action
 */
export function twoTaps(button, label, question, action) {
  const reset = () => (button.textContent = label);
  reset();
  button.onblur = reset;
  button.onclick = () => {
    const isSecond = button.textContent === question;
    button.textContent = isSecond ? label : question;
    if (isSecond) action();
    else button.focus(); // Safari gives a button no focus by itself.
  };
}

/** @param {Uint8Array} bytes */
export const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** @param {string} text */
export const fromBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

/** @param {Uint8Array} bytes */
const hexPairs = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0"));

/**
 * The text that `bytes` spell in UTF-8, or null.
 * @param {Uint8Array} bytes
 */
export function utf8(bytes) {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return null;
  }
}

/** Controls, and whatever shows as nothing or steers the text around it. */
const HIDDEN = /\r\n|[\p{Cc}\p{Default_Ignorable_Code_Point}\u2028\u2029\ufff9-\ufffb]/gu;

/** Names and emoji are spelled with joiners and variation selectors, and a message may have lines. */
const HARMLESS = /[\t\n\p{Join_Control}\p{Variation_Selector}]/u;

/**
 * Other people's text, with escapes for what would be hidden.
 * @param {string} text
 */
export function printable(text) {
  return text.replace(HIDDEN, (found) => {
    const digits = (found.codePointAt(0) ?? 0).toString(16);
    if (HARMLESS.test(found)) return found;
    return digits.length > 4 ? `\\U${digits.padStart(8, "0")}` : `\\u${digits.padStart(4, "0")}`;
  });
}

/** @param {Uint8Array} message */
export function messageText(message) {
  const text = utf8(message);
  if (text !== null) return printable(text) || "(an empty message)";
  return `(bytes) ${hexPairs(message).join(" ")}`;
}

/**
 * The time of day, with the date unless it is today's.
 * @param {number} time
 */
export function clockText(time) {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, { dateStyle: isToday ? undefined : "medium", timeStyle: "medium" });
}

/** @param {number} time */
export function agoText(time) {
  const seconds = (time - Date.now()) / 1000;
  const units = /** @type {const} */ ([
    ["day", 86400],
    ["hour", 3600],
    ["minute", 60],
  ]);
  const [unit, size] = units.find(([, each]) => Math.abs(seconds) >= each) ?? ["second", 1];
  return new Intl.RelativeTimeFormat("en").format(Math.trunc(seconds / size), unit);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {unknown} error */
export const causeOf = (error) => (error instanceof Error ? error.message || error.name : String(error));

/** `crypto.randomUUID` is missing without HTTPS, where a scanner that types still works. */
export const randomId = () => hexPairs(crypto.getRandomValues(new Uint8Array(12))).join("");

/**
 * @param {number} milliseconds
 * @returns {Promise<undefined>}
 */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Waits for `promise`, but only until `signal` ends the wait.
 * @template T
 * @param {Promise<T>} promise
 * @param {AbortSignal} signal
 * @returns {Promise<T | undefined>}
 */
export const until = (promise, signal) =>
  new Promise((resolve, reject) => {
    promise.then(resolve, reject);
    signal.addEventListener("abort", () => resolve(undefined));
    if (signal.aborted) resolve(undefined);
  });
