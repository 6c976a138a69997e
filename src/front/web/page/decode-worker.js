// Finds the QR codes in a picture, off the page's thread.

import { serve } from "./remote.js";
import { prepareZXingModule, readBarcodes } from "./zxing/reader/index.js";

// Left to itself, the decoder would fetch its WebAssembly from another site.
prepareZXingModule({ overrides: { locateFile: () => new URL("zxing/zxing_reader.wasm", import.meta.url).href } });

/**
 * Their contents, with the one nearest the middle first.
 * @param {ImageData} picture
 */
async function decode(picture) {
  const codes = await readBarcodes(picture, { formats: ["QRCode"], maxNumberOfSymbols: 4 });
  /** @param {(typeof codes)[number]} code */
  const offCentre = ({ position: { topLeft: a, bottomRight: b } }) =>
    Math.hypot(a.x + b.x - picture.width, a.y + b.y - picture.height);
  return codes.sort((a, b) => offCentre(a) - offCentre(b)).map((code) => code.bytes);
}

serve(decode);
