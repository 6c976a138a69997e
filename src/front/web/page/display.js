// Finding the page's elements, and turning a ticket's bytes and times into text for them.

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

/**
 * Control characters, and those that reorder text, become escapes. Tabs and line ends stay.
 * @param {string} text
 */
export function printable(text) {
  const escape = (/** @type {string} */ found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(/(?![\t\n]|\r\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, escape);
}

/** @param {Uint8Array} message */
export function messageText(message) {
  const text = utf8(message);
  if (text !== null) return printable(text) || "(an empty message)";
  return `(bytes) ${Array.from(message, (byte) => byte.toString(16).padStart(2, "0")).join(" ")}`;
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
