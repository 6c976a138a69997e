// Who is in, as far as this device knows. Each change is one transaction, so of two tabs only one can admit a ticket.
//
//   admitted   A ticket for each message that is in now, by any gate
//   journal    This device's own admissions and undos, in order. They are sent to the server, and exported
//   twice      The server's reports of tickets that got in a second time
//   state      Under "place", how far the server's history has been read

import { result, transact } from "./database.js";

/** @import { Ticket } from "./verdict.js" */

/** @typedef {Ticket & {isOnlyHere?: boolean}} Entry `isOnlyHere` until the server's history has the message. */
/** @typedef {{time: number, gate: string, scan: string}} Undo */
/** @typedef {{number: number, ticket: Ticket, undo?: Undo, unsent?: 1}} Deed */
/** @typedef {{token: string, cursor: string}} Place */

/**
 * Gives the entry of an earlier scan; or else stores this one and gives null. Throws if it could do neither.
 * @param {Ticket} ticket
 * @returns {Promise<Ticket | null>}
 */
export const admitAlone = (ticket) =>
  transact("readwrite", async ({ admitted, journal }) => {
    /** @type {Entry | undefined} */
    const earlier = await result(admitted.get(ticket.message));
    // The server's answer may have been lost, and its history have brought this very scan.
    if (earlier && earlier.scan !== ticket.scan) return earlier;
    if (!earlier) admitted.put({ ...ticket, isOnlyHere: true }, ticket.message);
    journal.add({ ticket, unsent: 1 });
    return null;
  });

/**
 * Notes an admission that the server has.
 * @param {Ticket} ticket
 * @param {boolean} isOwn
 */
export const note = (ticket, isOwn) =>
  transact("readwrite", ({ admitted, journal }) => {
    admitted.put(ticket, ticket.message);
    if (isOwn) journal.add({ ticket });
  });

/**
 * @param {Ticket} ticket
 * @param {Undo} undo
 */
export const undo = (ticket, undo) =>
  transact("readwrite", ({ admitted, journal }) => {
    admitted.delete(ticket.message);
    journal.add({ ticket, undo, unsent: 1 });
  });

/**
 * The oldest first.
 * @param {number} most
 * @returns {Promise<Deed[]>}
 */
export const unsent = (most) => transact("readonly", ({ journal }) => result(journal.index("unsent").getAll(null, most)));

/**
 * @param {Deed[]} deeds
 * @param {number[]} leftOut The places of those that belong to another event. They stay in the journal alone.
 */
export const markSent = (deeds, leftOut) =>
  transact("readwrite", ({ admitted, journal }) => {
    for (const deed of deeds) journal.put({ ...deed, unsent: undefined });
    for (const place of leftOut) admitted.delete(deeds[place].ticket.message);
  });

/** @returns {Promise<Place | undefined>} */
export const place = () => transact("readonly", ({ state }) => result(state.get("place")));

/**
 * Forgets what a server said, to read the history of `token` from its start.
 * @param {string} token
 */
export const restart = (token) =>
  transact("readwrite", async ({ admitted, twice, state }) => {
    /** @type {Entry[]} */
    const entries = await result(admitted.getAll());
    for (const { message, isOnlyHere } of entries) if (!isOnlyHere) admitted.delete(message);
    twice.clear();
    state.put({ token, cursor: "0" }, "place");
  });

/**
 * Takes up the server's history from one place to the next, unless another tab has done so.
 * @param {Place} from
 * @param {string} cursor
 * @param {{status: string, ticket: Ticket}[]} changes
 */
export const follow = (from, cursor, changes) =>
  transact("readwrite", async ({ admitted, twice, state }) => {
    const present = await result(state.get("place"));
    if (present?.token !== from.token || present.cursor !== from.cursor) return;
    for (const { status, ticket } of changes) {
      const { message } = ticket;
      if (status === "valid") admitted.put(ticket, message);
      if (status === "twice") twice.add(ticket);
      // An undo is of the admission before it, and never of one that the server has yet to hear of.
      if (status === "undone" && !(await result(admitted.get(message)))?.isOnlyHere) admitted.delete(message);
    }
    state.put({ ...from, cursor }, "place");
  });

export const counts = () =>
  transact("readonly", async ({ admitted, journal, twice }) => ({
    admitted: await result(admitted.count()),
    unsent: await result(journal.index("unsent").count()),
    twice: await result(twice.count()),
  }));

/**
 * Each list has its oldest first.
 * @returns {Promise<{admitted: Ticket[], twice: Ticket[], journal: Deed[]}>}
 */
export const contents = () =>
  transact("readonly", async ({ admitted, twice, journal }) => ({
    admitted: await result(admitted.index("time").getAll()),
    twice: await result(twice.getAll()),
    journal: await result(journal.getAll()),
  }));

export const clear = () =>
  transact("readwrite", ({ admitted, journal, twice, state }) => {
    for (const store of [admitted, journal, twice]) store.clear();
    state.delete("place");
  });
