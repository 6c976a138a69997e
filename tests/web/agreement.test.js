// The module gives the tool's verdicts: on the public vectors, and on a seeded run.

import assert from "node:assert/strict";
import { createCipheriv, createHash } from "node:crypto";
import test from "node:test";

import { load } from "../../build/web/edhs.js";
import { bytes, hex, issuer, jsonLines, tool, vectors } from "./support.js";

const POLICIES = ["default", "rfc8032", "zip215", "libsodium", "openssl"];
const SEED = process.env.EDHS_SEED ?? "1";

const edhs = await load();
const parts = (record, signature = record.signature) =>
  [record.public_key, signature, record.message_hex].map((digits) => bytes(digits, "hex"));
const domain = ({ variant, context_hex: context = "" }) => ({ variant, context: bytes(context, "hex") });

for (const name of ["rfc8032", "sign-input", "cardano", "policies", "cancelling", "p256-edges"]) {
  test(`verify passes ${name}.jsonl`, (t) => {
    for (const record of vectors(t, `${name}.jsonl`)) {
      for (const policy of record.valid_under ? POLICIES : ["default"]) {
        const expected = record.valid_under?.includes(policy) ?? record.valid ?? true;
        assert.equal(edhs.verify(...parts(record), { policy, ...domain(record) }), expected, `${record.id}, ${policy}`);
      }
    }
  });
}

for (const [name, options] of [["truncated", {}], ["folded", { fold: true }], ["search-edges", { policy: "rfc8032" }]]) {
  test(`untruncate passes ${name}.jsonl`, (t) => {
    // Deeper ones take seconds each, and go the same ways.
    const isQuick = ({ scheme, bits }) => process.env.EDHS_DEEP || bits <= (scheme === "p256" ? 32 : 48);
    for (const record of vectors(t, `${name}.jsonl`).filter(isQuick)) {
      const whole = edhs.untruncate(...parts(record, record.truncated), { bits: record.bits, maxBits: 64, ...options });
      assert.equal(whole && hex(whole), record.signature, record.id);
    }
  });
}

const stream = createCipheriv("aes-256-ctr", createHash("sha256").update(SEED).digest(), Buffer.alloc(16));
const randomBytes = (count) => bytes(stream.update(Buffer.alloc(count)));
const below = (bound) => Buffer.from(randomBytes(4)).readUInt32LE() % bound;

function withFlippedBit(digits) {
  const changed = bytes(digits, "hex");
  if (changed.length > 0) changed[below(changed.length)] ^= 1 << below(8);
  return hex(changed);
}

/** Gives each record and its verdict from the tool. */
function judged(records, ...flags) {
  const list = records.map((record) => JSON.stringify(record)).join("\n");
  const answers = jsonLines(tool(["batch-verify", "--any-key", "--json", ...flags], list, [0, 1])).filter((answer) => answer.line);
  assert.equal(answers.length, records.length);
  assert.deepEqual(new Set(answers.map(({ status }) => status)), new Set(["valid", "invalid"]));
  return records.map((record, i) => [record, answers[i].status === "valid"]);
}

test(`verify agrees with the tool on edge cases, under every policy (seed ${SEED})`, () => {
  const records = jsonLines(tool(["vectors", "--count", 400, "--seed", SEED]));
  for (const policy of POLICIES) {
    for (const [record, valid] of judged(records, "--policy", policy)) {
      assert.equal(edhs.verify(...parts(record), { policy }), valid, `${policy}: ${JSON.stringify(record)}`);
    }
  }
});

// The keys recur, so the module prepares them on the way. A failure prints its record, since keys are not seeded.
for (const [scheme, count, depths] of [["ed25519", 200, [0, 8, 16, 24, 32, 40]], ["p256", 40, [0, 8, 16, 24]]]) {
  test(`${scheme} agrees with the tool at every depth, with damage (seed ${SEED})`, () => {
    const { key } = issuer(scheme, scheme);
    for (const bits of depths) {
      const messages = Array.from({ length: bits > 32 ? 12 : count }, () => ({ message_hex: hex(randomBytes(below(300))) }));
      const list = messages.map((message) => JSON.stringify(message)).join("\n");
      const records = jsonLines(tool(["batch-sign", "-k", `${scheme}.key`, ...(bits ? ["--bits", bits] : [])], list));
      for (const [i, { signature }] of records.entries()) {
        const record = (records[i] = { scheme, public_key: hex(key), signature, ...messages[i] });
        const field = ["signature", "message_hex", "signature"][i % 6];
        if (field) record[field] = withFlippedBit(record[field]);
      }
      for (const [record, valid] of judged(records, "--max-bits", bits)) {
        const [, signature, message] = parts(record);
        const whole = bits ? edhs.untruncate(key, signature, message) : signature;
        assert.equal(whole !== null, valid || bits === 0, JSON.stringify(record));
        assert.equal(whole !== null && edhs.verify(key, whole, message), valid, JSON.stringify(record));
        if (bits === 0 && scheme === "p256") continue; // A payload has the prepared form.
        const scan = edhs.unpack([key], Uint8Array.of(...signature, ...message), { bits });
        assert.deepEqual(scan, valid ? { message, key: 0, bits } : null, JSON.stringify(record));
      }
    }
  });
}
