// Usage: node ask.js TASK KEYS SUBJECT POLICY CONTEXT
//
// Answers a case of cases.py through the WebAssembly module, as ask_c.c does through the C API.

import { readFileSync } from "node:fs";

import { EdhsError, load } from "../../build/web/edhs.js";

const [task, keys, subject, policy, context] = process.argv.slice(2);
const read = (path) => new Uint8Array(readFileSync(path));
const edhs = await load();

function status() {
  if (task !== "unpack") {
    const options = { policy, context: new TextEncoder().encode(context) };
    return edhs[task](read(keys), read(subject), read("message"), options) ? 0 : 1;
  }
  const answer = edhs.readKeySet(read(keys)).check(readFileSync(subject, "utf8"));
  console.log(JSON.stringify(answer));
  return { valid: 0, refused: 1, invalid: 1, malformed: 2 }[answer.status];
}

try {
  process.exitCode = status();
} catch (error) {
  console.error(error);
  process.exitCode = error instanceof EdhsError ? 2 : 3;
}
