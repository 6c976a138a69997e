// The types of what the build copies to this place in the site.
export { generate } from "lean-qr";
