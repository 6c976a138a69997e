// The steward's page: joins the ways in (the camera, a photo, a scanner that types, pasted text) to the queue.

import { Camera } from "./camera.js";
import { element, randomId } from "./display.js";
import { checkIn, undo } from "./gate.js";
import { KeyStore } from "./key-store.js";
import { listenToScanner } from "./keyboard.js";
import { dialog } from "./ledger-view.js";
import { payloadsInPhoto } from "./pictures.js";
import { QueueView } from "./queue-view.js";
import { ScanQueue } from "./scan-queue.js";
import { isStewardsLink, join } from "./server.js";
import { keepInStep } from "./sharing.js";
import { showKeys, showSharing } from "./status-view.js";

/** @import { Verdict } from "./verdict.js" */

const code = element("code", HTMLInputElement);
const photo = element("photo", HTMLInputElement);

const keys = new KeyStore(() => showKeys(keys.keys));
const queue = new ScanQueue(() => {
  view.draw();
  showSharing();
});
const camera = new Camera(
  (payload) => submit([payload]),
  () => queue.dismiss(),
  () => dialog.open,
);
const view = new QueueView(
  queue,
  (payload) => camera.sees(payload),
  (ticket) => queue.add(randomId(), () => undo(ticket)),
);

/** @type {Verdict} */
const UNKNOWN_LINK = { kind: "problem", detail: "The server did not confirm this stewards' link, so it was not taken." };

/**
 * @param {string[]} readings
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<Verdict>}
 */
async function decide(readings, id, signal) {
  const link = readings.find(isStewardsLink); // It holds the token, so it is never sent as a scan.
  if (link === undefined) return checkIn(keys, readings, id, signal);
  return (await join(link, false)) ? { kind: "joined", detail: "This phone now shares its scans." } : UNKNOWN_LINK;
}

/**
 * @param {string[]} readings What the one code may be, the likeliest first.
 * @param {number} [began]
 */
function submit(readings, began) {
  dialog.close();
  queue.add(readings[0], (id, signal) => decide(readings, id, signal), began);
}

/**
 * White space comes along when text is copied, but base45 may begin with one or two spaces of its own.
 * @param {string[]} texts
 * @param {number} [began]
 */
function submitText(texts, began) {
  const readings = texts.flatMap((text) => {
    const bare = text.trim();
    return bare === "" ? [] : ["  ", " ", ""].map((spaces) => spaces + bare).filter((each) => text.includes(each));
  });
  code.value = "";
  code.blur();
  if (readings.length > 0) submit([...new Set(readings)], began);
}

/** @param {File} file */
function submitPhoto(file) {
  dialog.close();
  queue.add(`${file.name} ${file.size} ${file.lastModified}`, async (id, signal) => {
    const payloads = await payloadsInPhoto(file);
    if (payloads.length === 1) return decide(payloads, id, signal);
    const none = "No QR code was found in the photo. Try again, closer and with more light.";
    const many = "The photo shows more than one code, and none was used. Take one at a time.";
    return { kind: "problem", detail: payloads.length === 0 ? none : many };
  });
}

listenToScanner(code, () => queue.dismiss(), submitText);
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !dialog.open) view.leave();
});
element("entry", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  submitText([code.value]);
};
document.addEventListener("paste", (event) => {
  if (event.target instanceof HTMLInputElement && event.target !== code) return;
  event.preventDefault();
  const [file] = event.clipboardData?.files ?? [];
  if (file) submitPhoto(file);
  else submitText([event.clipboardData?.getData("text") ?? ""]);
});
element("take-photo", HTMLElement).onclick = () => photo.click();
photo.onchange = () => {
  if (photo.files?.length) submitPhoto(photo.files[0]);
  photo.value = "";
};
dialog.onclose = showSharing;
navigator.serviceWorker?.addEventListener("controllerchange", () => showKeys(keys.keys));

if (isStewardsLink(location.hash)) {
  const link = location.hash;
  history.replaceState(null, "", location.pathname + location.search); // Out of sight, and out of any bookmark.
  join(link, true).then((isTaken) => isTaken || queue.add(link, async () => UNKNOWN_LINK));
}
document.body.dataset.role = "steward";
keys.watch();
showSharing();
keepInStep(showSharing);
camera.start();
