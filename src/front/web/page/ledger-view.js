// The dialog that lists, exports and clears the ledger.

import { causeOf, clockText, counted, element, messageText, printable, utf8 } from "./display.js";
import * as ledger from "./ledger.js";

const MOST_SHOWN = 500;

export const dialog = element("list", HTMLDialogElement);
const notice = element("list-notice", HTMLElement);
const exportButton = element("export", HTMLButtonElement);
const clearButton = element("clear", HTMLButtonElement);

/** @param {ledger.Entry} entry */
function listItem({ message, signer, time }) {
  const item = document.createElement("li");
  item.appendChild(document.createElement("bdi")).textContent = messageText(message);
  item.appendChild(document.createElement("small")).textContent = `${clockText(time)} · ${printable(signer)}`;
  return item;
}

/**
 * With the names that `edhs batch-unpack --json` uses.
 * @param {ledger.Entry} entry
 */
function jsonLine({ message, signer, time }) {
  const text = utf8(message);
  const base64 = () => btoa(Array.from(message, (byte) => String.fromCharCode(byte)).join(""));
  const content = text === null ? { message_base64: base64() } : { message: text };
  return `${JSON.stringify({ ...content, signer, first_seen: new Date(time).toISOString().slice(0, 19) + "Z" })}\n`;
}

export async function showCount() {
  element("count", HTMLElement).textContent = await ledger.count().then(
    (count) => `(${count})`,
    () => "",
  );
}

async function showEntries() {
  const entries = await ledger.entries();
  const rest = entries.length > MOST_SHOWN ? ` The last ${MOST_SHOWN} are shown, and an export has them all.` : "";
  notice.textContent = `${counted(entries.length, "ticket")}. Other devices keep their own lists.${rest}`;
  element("entries", HTMLElement).replaceChildren(...entries.slice(-MOST_SHOWN).reverse().map(listItem));
  exportButton.disabled = clearButton.disabled = entries.length === 0;
}

async function exportEntries() {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob((await ledger.entries()).map(jsonLine), { type: "application/jsonl" }));
  link.download = `checked-in-${new Date().toISOString().slice(0, 19).replaceAll(":", "")}Z.jsonl`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function clearEntries() {
  if (!confirm(`Forget ${counted(await ledger.count(), "ticket")}? Each could then be used again on this device.`)) return;
  await ledger.clear();
  await Promise.all([showCount(), showEntries()]);
}

/** @param {() => Promise<void>} action */
const reporting = (action) => () =>
  action().catch((error) => {
    notice.textContent = `This device's storage cannot be used: ${causeOf(error)}`;
  });

element("open-list", HTMLElement).onclick = reporting(() => {
  dialog.showModal();
  return showEntries();
});
element("close-list", HTMLElement).onclick = () => dialog.close();
exportButton.onclick = reporting(exportEntries);
clearButton.onclick = reporting(clearEntries);
