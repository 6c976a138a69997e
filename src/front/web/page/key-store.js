// Keeps the venue's keys current. What the server says last stands, even if that is "no keys": a key that was
// withdrawn must stop working. Only when the server gives no answer does the saved copy serve.

import { causeOf } from "./display.js";
import { parseKeySet } from "./key-set.js";

/** @import { KeySet } from "./key-set.js" */

/**
 * @typedef {object} Keys
 * @property {KeySet} [set]
 * @property {string} [problem] Why there is no set.
 * @property {number} [fetched] When the server last gave it.
 * @property {boolean} [saved] Whether it will be here after a restart without a network.
 */

const KEYS_URL = new URL("keys.json", import.meta.url);
const STORAGE_NAME = `edhs keys ${KEYS_URL.pathname}`;
const PATIENCE_MS = 3000;
const TIMEOUT_MS = 20_000;
const REFRESH_MS = 60_000;

/**
 * Unlike `Response.text`, this heeds a byte order mark, so it reads the UTF-16 that PowerShell saves.
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
function readText(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(blob, "utf-8");
  });
}

/**
 * Whether it worked; a browser may refuse storage, or have none left.
 * @param {{text: string, fetched: number} | null} copy
 */
function save(copy) {
  try {
    localStorage.removeItem(STORAGE_NAME);
    if (copy) localStorage.setItem(STORAGE_NAME, JSON.stringify(copy));
    return true;
  } catch {
    return false;
  }
}

/** @returns {Keys} */
function savedKeys() {
  try {
    const { text, fetched } = JSON.parse(localStorage.getItem(STORAGE_NAME) ?? "");
    return { set: parseKeySet(text), fetched, saved: true };
  } catch {
    return { problem: "No keys: keys.json could not be fetched, and this device has no copy. Connect it to the network." };
  }
}

/**
 * @param {string} problem
 * @returns {Keys}
 */
function withdraw(problem) {
  save(null);
  return { problem };
}

/**
 * Null if the server gives no answer.
 * @returns {Promise<Keys | null>}
 */
async function fetchKeys() {
  let text;
  try {
    const response = await fetch(KEYS_URL, { cache: "no-store", signal: AbortSignal.timeout(TIMEOUT_MS) });
    if ([404, 410].includes(response.status)) return withdraw("No keys: keys.json is missing from beside this page.");
    if (!response.ok) return null;
    text = await readText(await response.blob());
  } catch {
    return null;
  }
  try {
    const fetched = Date.now();
    return { set: parseKeySet(text), fetched, saved: save({ text, fetched }) };
  } catch (error) {
    return withdraw(`No keys: keys.json is refused, because ${causeOf(error)}.`);
  }
}

/**
 * Starts to watch keys.json, and returns a function that gives the keys. At first that waits a little for the server.
 * @param {(keys: Keys) => void} onChange
 * @returns {() => Promise<Keys>}
 */
export function watchKeys(onChange) {
  let keys = savedKeys();
  let asked = 0;
  let answered = 0;
  async function refresh() {
    const turn = ++asked;
    const fresh = await fetchKeys();
    if (fresh && turn > answered) [keys, answered] = [fresh, turn];
    onChange(keys);
  }
  addEventListener("online", refresh);
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  setInterval(refresh, REFRESH_MS);

  const patience = new Promise((resolve) => keys.set && setTimeout(resolve, PATIENCE_MS));
  const ready = Promise.race([refresh(), patience]).then(() => onChange(keys));
  return () => ready.then(() => keys);
}
