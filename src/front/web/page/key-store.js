// Keeps keys.json current. The host can withdraw every key: by a set without any, by taking the file away, or by
// denying it. Any other failure, such as a maintenance page or a file that is half written, leaves the last good set.

import { FOLDER, result, transact } from "./database.js";
import { causeOf, randomId, until } from "./display.js";
import { readKeyFile, warmUp } from "./searcher.js";

/** @import { KeyFile } from "./search-worker.js" */

/**
 * @typedef {object} Keys
 * @property {KeyFile} [file] Absent if there are no keys.
 * @property {number} [size]
 * @property {number} [passedOver]
 * @property {number} [fetched] When the host last gave or confirmed the file.
 * @property {string} [problem] Why nobody is admitted.
 * @property {string} [warning] Why the file in use is not the host's.
 */

/** @typedef {{bytes: ArrayBuffer, fetched: number, isFromGate?: boolean}} Copy What the store "state" holds under "keys". */

const KEYS_URL = new URL("keys.json", import.meta.url);
const VERSION_1_COPY = `edhs keys ${FOLDER}keys.json`; // In localStorage, which is too small for cancellations.

const PATIENCE_MS = 1000;
const TIMEOUT_MS = 60_000;
const REFRESH_MS = 15_000;

/** A larger file is fetched once a minute, and not before each scan, unless an ETag can say that it is unchanged. */
const SMALL_FILE = 100_000;
const LARGE_REFRESH_MS = 60_000;

/** @type {Record<number, string>} */
const WITHDRAWALS = { 401: "is denied to", 403: "is denied to", 404: "is missing from beside", 410: "is missing from beside" };

const NO_COPY = "No keys: keys.json could not be fetched, and this device has no copy. Connect it to the network.";
const SECRET = "No keys: keys.json holds a secret key. Take it off the server, and replace that key.";
const NO_EVENT =
  "Nobody is admitted: keys.json does not say which tickets are for this gate. " +
  "Write it with edhs key convert --format jwks, and --accept or --context.";

/** @param {Copy | null} copy */
async function save(copy) {
  try {
    localStorage.removeItem(VERSION_1_COPY);
    await transact("readwrite", ({ state }) => state.delete("keys")); // Even if there is no room for the new one.
    if (copy) await transact("readwrite", ({ state }) => state.put(copy, "keys"));
  } catch {
    // The header then says that the page needs the network.
  }
}

/** @returns {Promise<Copy>} */
async function savedCopy() {
  const copy = await transact("readonly", ({ state }) => result(state.get("keys")));
  if (copy) return copy;
  const { text, fetched } = JSON.parse(localStorage.getItem(VERSION_1_COPY) ?? "");
  const moved = { bytes: await new Blob([text]).arrayBuffer(), fetched };
  await save(moved);
  return moved;
}

/** Whether the keys will be here after a restart without a network. */
export const keysAreSaved = () =>
  transact("readonly", async ({ state }) => (await result(state.count("keys"))) > 0).catch(() => false);

/**
 * Throws if the last good set should stay.
 * @param {Copy} copy
 * @returns {Promise<Keys>}
 */
async function keysOf({ bytes, fetched }) {
  const file = { id: randomId(), content: new Blob([bytes]) };
  const reading = await readKeyFile(file);
  if ("fault" in reading) {
    if (reading.kind === "secret") return { problem: SECRET };
    if (reading.kind === "unsupported") return { problem: `No keys: in keys.json, ${reading.fault}.` };
    throw new Error(reading.fault);
  }
  const { size, passedOver, namesEvent } = reading;
  warmUp(file);
  return { file, size, passedOver, fetched, problem: namesEvent ? undefined : NO_EVENT };
}

/**
 * @param {ArrayBuffer} a
 * @param {ArrayBuffer} b
 */
const isSame = (a, b) => indexedDB.cmp(a, b) === 0;

export class KeyStore {
  /** @type {Keys} */
  keys = {};
  /** @type {(Copy & {tag: string | null}) | null} */
  #copy = null;
  /** @type {{done: Promise<void>, patience: AbortSignal} | null} */
  #refreshing = null;
  #reading = Promise.resolve();
  #lastAsked = 0;
  #restored;
  #onChange;

  /** @param {() => void} onChange Called after each attempt to fetch the file. */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#restored = this.#restore();
    this.#refresh();
  }

  /** Goes on fetching the file for as long as the page is in sight. */
  watch() {
    const refresh = () => document.hidden || this.#refresh();
    addEventListener("online", refresh);
    document.addEventListener("visibilitychange", refresh);
    setInterval(() => (this.#isCheapToAsk || Date.now() - this.#lastAsked >= LARGE_REFRESH_MS) && refresh(), REFRESH_MS);
  }

  /** The keys, without waiting for the host unless there are none. */
  async known() {
    await this.#restored;
    if (!this.keys.file) await this.#refresh().done;
    return this.keys;
  }

  /** The same, after a moment for the host to say that they have changed. */
  async fresh() {
    await this.#restored;
    if (!this.keys.file) return this.known();
    const refreshing = this.#isCheapToAsk ? this.#refresh() : this.#refreshing;
    if (refreshing) await until(refreshing.done, refreshing.patience);
    await this.#reading; // A new file that has arrived counts, however long the library takes to read it.
    return this.keys;
  }

  get #isCheapToAsk() {
    return this.#copy === null || this.#copy.tag !== null || this.#copy.bytes.byteLength <= SMALL_FILE;
  }

  async #restore() {
    try {
      const copy = await savedCopy();
      this.keys = await keysOf(copy);
      this.#copy = { ...copy, tag: null };
      this.#onChange();
    } catch {
      // The host has yet to be asked.
    }
  }

  #refresh() {
    this.#refreshing ??= {
      patience: AbortSignal.timeout(PATIENCE_MS),
      done: this.#fetch().finally(() => {
        this.#refreshing = null;
        this.#onChange();
      }),
    };
    return this.#refreshing;
  }

  async #fetch() {
    this.#lastAsked = Date.now();
    const tag = this.#copy?.tag;
    let response;
    let bytes;
    try {
      const headers = new Headers(tag ? { "If-None-Match": tag } : {});
      response = await fetch(KEYS_URL, { headers, cache: "no-store", signal: AbortSignal.timeout(TIMEOUT_MS) });
      bytes = response.ok ? await response.arrayBuffer() : undefined;
    } catch {
      // There is no network, or the download was cut.
    }
    await this.#restored;
    if (response?.status === 304) bytes = this.#copy?.bytes;
    const isFromGate = response?.headers.has("Edhs-Gate");
    const isProxy = this.#copy?.isFromGate && !isFromGate; // Some answer 404 while edhs-gate is down.
    if (response && response.status in WITHDRAWALS && !(isProxy && response.status === 404)) {
      this.keys = { problem: `No keys: keys.json ${WITHDRAWALS[response.status]} this page (status ${response.status}).` };
      this.#copy = null;
      await save(null);
    } else if (bytes) {
      await (this.#reading = this.#take({ bytes, fetched: Date.now(), isFromGate, tag: response?.headers.get("ETag") ?? null }));
    } else if (!this.keys.file) {
      this.keys = { problem: NO_COPY };
    }
  }

  /** @param {Copy & {tag: string | null}} copy */
  async #take(copy) {
    const isNew = !this.#copy || (copy.bytes !== this.#copy.bytes && !isSame(copy.bytes, this.#copy.bytes));
    try {
      this.keys = isNew ? await keysOf(copy) : { ...this.keys, fetched: copy.fetched, warning: undefined };
      this.#copy = this.keys.file ? copy : null;
      if (!this.keys.file) await save(null);
      else if (isNew || !(await keysAreSaved())) await save(copy);
    } catch (error) {
      const cause = `keys.json cannot be read: ${causeOf(error).replace(/^keys\.json: /, "")}.`;
      if (this.keys.file) this.keys = { ...this.keys, warning: `The last good keys are still in use. ${cause}` };
      else this.keys = { problem: `No keys: ${cause}` };
    }
  }
}
