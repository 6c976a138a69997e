// This device's IndexedDB database. ledger.js and key-store.js say what its stores hold.

// Each folder of a server has its own, so that two events on one host do not mix.
export const FOLDER = new URL(".", import.meta.url).pathname;

const STORES = /** @type {const} */ (["admitted", "journal", "twice", "state"]);

/** @typedef {Record<(typeof STORES)[number], IDBObjectStore>} Stores */

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
export function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Version 1 had `admitted` alone, whose entries were all this device's own. A failure leaves it as it was.
 * @param {IDBTransaction} transaction
 * @param {number} version
 */
function upgrade(transaction, version) {
  const { db } = transaction;
  if (version < 1) db.createObjectStore("admitted").createIndex("time", "time");
  db.createObjectStore("state");
  db.createObjectStore("twice", { autoIncrement: true });
  const journal = db.createObjectStore("journal", { keyPath: "number", autoIncrement: true });
  journal.createIndex("unsent", "unsent");
  const admitted = transaction.objectStore("admitted");
  const reading = admitted.index("time").getAll();
  reading.onsuccess = () => {
    for (const ticket of reading.result) {
      admitted.put({ ...ticket, isOnlyHere: true }, ticket.message);
      journal.add({ ticket, unsent: 1 });
    }
  };
}

/**
 * What `work` gives, once its transaction is on disk. It may wait for nothing but `result`s. Phones drop the
 * connections of a page in the background, so each transaction has its own.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(stores: Stores) => T | Promise<T>} work
 * @returns {Promise<T>}
 */
export async function transact(mode, work) {
  const opening = indexedDB.open(`edhs ledger ${FOLDER}`, 2);
  opening.onupgradeneeded = (event) => upgrade(/** @type {IDBTransaction} */ (opening.transaction), event.oldVersion);
  const database = await result(opening);
  try {
    const transaction = database.transaction(STORES, mode, { durability: "strict" });
    const stores = /** @type {Stores} */ (Object.fromEntries(STORES.map((name) => [name, transaction.objectStore(name)])));
    const stored = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const [value] = await Promise.all([(async () => work(stores))(), stored]);
    return value;
  } finally {
    database.close();
  }
}
