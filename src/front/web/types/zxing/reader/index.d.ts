// The types of what the build copies to this place in the site.
export { prepareZXingModule, readBarcodes } from "zxing-wasm/reader";
