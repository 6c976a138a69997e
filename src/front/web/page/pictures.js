// From a frame of video or a photo to the payloads in it.

import { toBase64, utf8 } from "./display.js";
import { SHORTEST_TICKET } from "./keyboard.js";
import { Remote } from "./remote.js";

/** @type {Remote<ImageData, Uint8Array[]>} */
const decoder = new Remote(new URL("decode-worker.js", import.meta.url));
const canvas = document.createElement("canvas");

/**
 * A binary payload starts with 56 random bytes or more, which are never UTF-8. It goes on as base64url.
 * @param {Uint8Array} bytes
 */
const payloadOf = (bytes) => utf8(bytes) ?? toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");

/**
 * Each once. A code that is too short for a ticket, such as a sponsor's beside one, counts only if there is no other.
 * @param {HTMLVideoElement | ImageBitmap} source
 * @param {number} longestSide The picture is scaled down to so many pixels.
 */
export async function payloadsIn(source, longestSide) {
  const size = "videoWidth" in source ? [source.videoWidth, source.videoHeight] : [source.width, source.height];
  const scale = Math.min(1, longestSide / Math.max(...size));
  const [width, height] = size.map((side) => Math.ceil(side * scale));
  Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (context === null) throw new Error("the browser gave no canvas");
  context.fillStyle = "white"; // For a picture with a transparent ground.
  context.fillRect(0, 0, width, height);
  context.drawImage(source, 0, 0, width, height);
  const picture = context.getImageData(0, 0, width, height);
  const codes = [...new Set((await decoder.call(picture, [picture.data.buffer])).map(payloadOf))];
  const long = codes.filter((code) => code.length >= SHORTEST_TICKET);
  return long.length > 0 ? long : codes;
}

/** @param {Blob} file */
export async function payloadsInPhoto(file) {
  const bitmap = await createImageBitmap(file);
  return payloadsIn(bitmap, 3000).finally(() => bitmap.close());
}
