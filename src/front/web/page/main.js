// Joins the ways in (the camera, a photo, typed or pasted text, the page's own link) to the gate.

import { Camera } from "./camera.js";
import { clockText, counted, element } from "./display.js";
import { judge, warmUp } from "./gate.js";
import { watchKeys } from "./key-store.js";
import { dialog, showCount } from "./ledger-view.js";
import { payloadsInPhoto } from "./pictures.js";
import { cancel, dismiss, submit } from "./scans.js";

/** @import { Keys } from "./key-store.js" */

const code = element("code", HTMLInputElement);
const photo = element("photo", HTMLInputElement);
const hasKeyboard = matchMedia("(pointer: fine)").matches;
let pageIsSaved = false;

/** @param {Keys} keys */
function showReadiness({ set, problem, fetched = 0, saved }) {
  const notice = element("keys-notice", HTMLElement);
  notice.hidden = !problem;
  if (notice.textContent !== problem) notice.textContent = problem ?? "";
  const parts = set && [
    `${counted(set.keys.length, "key")} as of ${clockText(fetched)}`,
    ...(set.passedOver > 0 ? [`${set.passedOver} unusable`] : []),
    saved && pageIsSaved ? "works offline" : "needs the network",
  ];
  element("readiness", HTMLElement).textContent = parts?.join(" · ") ?? "";
}

const currentKeys = watchKeys(showReadiness);

/** @param {string | Uint8Array} payload */
async function checkIn(payload) {
  const verdict = await judge(payload, await currentKeys(), true);
  if (verdict.kind === "admit") navigator.storage?.persist?.(); // Or a browser that is short of space may drop the list.
  showCount();
  return verdict;
}

const camera = new Camera(
  (payload) => submit(() => checkIn(payload), () => camera.lingers),
  () => dialog.open,
);

/** @param {Blob} file */
function checkPhoto(file) {
  submit(async () => {
    const [payload] = await payloadsInPhoto(file);
    if (payload !== undefined) return checkIn(payload);
    return { kind: "problem", detail: "No QR code was found in the photo. Try again, closer and with more light." };
  });
}

function checkLink() {
  const link = location.href;
  if (!location.hash) return;
  dialog.close();
  submit(async () => judge(link, await currentKeys(), false));
}

/** A focused button would swallow the space that a scanned code may start with. A phone would raise its keyboard. */
function rest() {
  if (hasKeyboard) code.focus();
  else if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

function next() {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  cancel();
  dismiss();
  rest();
}

element("entry", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  const text = code.value; // Not trimmed: base45 may start with a space.
  code.value = "";
  if (text.trim() !== "") submit(() => checkIn(text));
  rest();
};

element("take-photo", HTMLElement).onclick = () => photo.click();
photo.onchange = () => {
  if (photo.files?.length) checkPhoto(photo.files[0]);
  photo.value = "";
  rest();
};

document.addEventListener("paste", (event) => {
  const [file] = event.clipboardData?.files ?? [];
  const text = event.clipboardData?.getData("text");
  if (dialog.open) return;
  if (file) checkPhoto(file);
  else if (text && event.target !== code) submit(() => checkIn(text));
});

// A keyboard scanner types wherever the focus is.
document.addEventListener("keydown", (event) => {
  if (dialog.open || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape") return next();
  const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
  if (event.key.length === 1 && !pressesButton) code.focus();
});
code.oninput = dismiss; // The last verdict must not stand for the code that is arriving.

element("next", HTMLElement).onclick = next;
element("torch", HTMLElement).addEventListener("click", rest);
dialog.onclose = rest;
addEventListener("hashchange", checkLink);

navigator.serviceWorker?.register("service-worker.js").catch(() => {}); // The header says that it needs the network.
navigator.serviceWorker?.ready.then(async () => {
  pageIsSaved = true;
  showReadiness(await currentKeys());
});

warmUp();
showCount();
rest();
// Whoever opens a ticket's link is most likely its holder, who has no use for the camera.
if (location.hash) checkLink();
else camera.start();
