// The dialog with the head count and the admissions, which undoes, exports and clears them.

import { append, causeOf, clockText, counted, element, messageText, printable, twoTaps } from "./display.js";
import { undo } from "./gate.js";
import * as ledger from "./ledger.js";
import { LONGEST_GATE_NAME, gateName, isShared, token } from "./server.js";
import { lineOf } from "./sharing.js";

/** @import { Ticket } from "./verdict.js" */

const MOST_SHOWN = 200;

export const dialog = element("list", HTMLDialogElement);
const notice = element("list-notice", HTMLElement);
const nameField = element("gate-name", HTMLInputElement);
const exportButton = element("export", HTMLButtonElement);
const clearButton = element("clear", HTMLButtonElement);

/** @param {() => Promise<unknown>} action */
const thenShow = (action) => () =>
  action()
    .then(showContents)
    .catch((error) => (notice.textContent = `This device's storage cannot be used: ${causeOf(error)}`));

/** @param {Ticket} ticket */
function listItem({ message, signer, time, gate }) {
  const item = document.createElement("li");
  const text = append(item, "div");
  append(text, "bdi", messageText(message));
  append(text, "small", printable([clockText(time), gate, signer].filter(Boolean).join(" · ")));
  return item;
}

/** @param {Ticket} ticket */
function admissionItem(ticket) {
  const item = listItem(ticket);
  twoTaps(append(item, "button"), "Undo", "Really?", thenShow(() => undo(ticket)));
  return item;
}

/** @param {Ticket[]} admitted */
function gateItems(admitted) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { gate = "" } of admitted) counts.set(gate, (counts.get(gate) ?? 0) + 1);
  return [...counts].sort().map(([gate, count]) => {
    const item = document.createElement("li");
    append(item, "bdi", printable(gate) || "no gate named");
    item.append(`: ${count.toLocaleString("en")}`);
    return item;
  });
}

async function showContents() {
  const { admitted, twice, journal } = await ledger.contents();
  const scope = isShared() ? "At all gates." : "Other devices keep their own lists.";
  const rest = admitted.length > MOST_SHOWN ? ` The last ${MOST_SHOWN} are shown; scan an earlier one to undo it.` : "";
  element("list-title", HTMLElement).textContent = `${counted(admitted.length, "ticket")} checked in`;
  notice.textContent = scope + rest;
  element("gates", HTMLElement).replaceChildren(...gateItems(admitted));
  element("twice-part", HTMLElement).hidden = twice.length === 0;
  element("twice", HTMLElement).replaceChildren(...twice.slice(-MOST_SHOWN).reverse().map(listItem));
  element("entries", HTMLElement).replaceChildren(...admitted.slice(-MOST_SHOWN).reverse().map(admissionItem));
  exportButton.disabled = journal.length === 0;
  clearButton.hidden = isShared(); // The list is the server's, and what it has yet to hear of must not be lost.
  twoTaps(clearButton, "Clear", "Forget all?", thenShow(() => ledger.clear().then(() => token.set(""))));
}

async function exportJournal() {
  const { journal } = await ledger.contents();
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(journal.map(lineOf), { type: "application/jsonl" }));
  link.download = `checked-in-${new Date().toISOString().slice(0, 19).replaceAll(":", "")}Z.jsonl`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

element("open-list", HTMLElement).onclick = thenShow(async () => {
  nameField.value = gateName.get();
  dialog.showModal();
});
nameField.maxLength = LONGEST_GATE_NAME;
nameField.onchange = () => gateName.set(nameField.value.trim() || gateName.get());
element("close-list", HTMLElement).onclick = () => dialog.close();
exportButton.onclick = thenShow(exportJournal);
