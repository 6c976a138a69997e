// From a frame of video or a photo to the payloads in it.

import { utf8 } from "./display.js";
import { Remote } from "./remote.js";

/** @type {Remote<ImageData, Uint8Array[]>} */
const decoder = new Remote(new URL("decode-worker.js", import.meta.url));
const canvas = document.createElement("canvas");

/**
 * The one nearest the middle comes first. A binary payload starts with 56 random bytes or more, which are never UTF-8.
 * @param {HTMLVideoElement | ImageBitmap} source
 * @param {number} longestSide The picture is scaled down to so many pixels.
 * @returns {Promise<(string | Uint8Array)[]>}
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
  return (await decoder.call(picture, [picture.data.buffer])).map((bytes) => utf8(bytes) ?? bytes);
}

/** @param {Blob} file */
export async function payloadsInPhoto(file) {
  const bitmap = await createImageBitmap(file);
  return payloadsIn(bitmap, 3000).finally(() => bitmap.close());
}
