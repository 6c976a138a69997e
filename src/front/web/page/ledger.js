// The messages that this device has admitted, in IndexedDB. The message is the key, so of two tabs only one can add it.

/** @typedef {{message: Uint8Array<ArrayBuffer>, signer: string, time: number}} Entry */

// Each folder of a server has its own, so that two events on one host do not mix.
const DATABASE = `edhs ledger ${new URL(".", import.meta.url).pathname}`;
const STORE = "admitted";

/** @returns {Promise<IDBDatabase>} */
function open() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE, 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE).createIndex("time", "time");
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * The result of the request that `work` makes, once its transaction is on disk. Phones drop the connections of a
 * page in the background, so each transaction has its own.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T>} work
 * @returns {Promise<T>}
 */
async function transact(mode, work) {
  const database = await open();
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(STORE, mode, { durability: "strict" });
    const request = work(transaction.objectStore(STORE));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  }).finally(() => database.close());
}

/**
 * @param {Entry["message"]} message
 * @returns {Promise<Entry | undefined>}
 */
export const find = (message) => transact("readonly", (store) => store.get(message));

/**
 * Gives the earlier entry for the message; or else stores this one and gives null. Throws if it could do neither.
 * @param {Entry} entry
 */
export async function record(entry) {
  try {
    await transact("readwrite", (store) => store.add(entry, entry.message));
    return null;
  } catch (error) {
    const earlier = await find(entry.message);
    if (earlier) return earlier;
    throw error;
  }
}

/**
 * The oldest first.
 * @returns {Promise<Entry[]>}
 */
export const entries = () => transact("readonly", (store) => store.index("time").getAll());

export const count = () => transact("readonly", (store) => store.count());

export const clear = () => transact("readwrite", (store) => store.clear());
