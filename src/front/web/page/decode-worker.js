// Finds the QR codes in a picture, off the page's thread.

import { serve } from "./remote.js";
import { prepareZXingModule, readBarcodes } from "./zxing/reader/index.js";

// Left to itself, the decoder would fetch its WebAssembly from another site.
prepareZXingModule({ overrides: { locateFile: () => new URL("zxing/zxing_reader.wasm", import.meta.url).href } });

/** @param {ImageData} picture */
async function decode(picture) {
  return (await readBarcodes(picture, { formats: ["QRCode"], maxNumberOfSymbols: 4 })).map((code) => code.bytes);
}

serve(decode);
