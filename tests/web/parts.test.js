// The parts of the page that need no browser.

import assert from "node:assert/strict";
import test from "node:test";

import { parseKeySet } from "../../src/front/web/page/key-set.js";
import { Sightings } from "../../src/front/web/page/sightings.js";

const jwk = { kty: "OKP", crv: "Ed25519", x: Buffer.alloc(32, 0xfb).toString("base64url") };
const parse = (set) => parseKeySet(JSON.stringify({ keys: [jwk], ...set }));

test("a key set gives its keys for verifying, and its options", () => {
  const unusable = [{ ...jwk, use: "enc" }, { ...jwk, key_ops: ["sign"] }, { ...jwk, crv: "X25519" }, null];
  assert.deepEqual(parse({ keys: [...unusable, jwk], max_bits: 16, context_hex: "0aFF" }), {
    keys: [new Uint8Array(32).fill(0xfb)],
    signers: ["key 5"],
    passedOver: 4,
    options: { maxBits: 16, fold: false, context: Uint8Array.of(10, 255) },
  });
});

test("a faulty key set is refused, with the cause", () => {
  assert.throws(() => parseKeySet("<html>"), /not JSON/);
  assert.throws(() => parseKeySet(JSON.stringify({ ...jwk, d: "" })), /secret key/);
  for (const [set, cause] of [
    [{ keys: undefined }, /no list/],
    [{ keys: [] }, /no Ed25519 or P-256 key/],
    [{ keys: [{ ...jwk, x: "AAAA" }] }, /x of key 1/],
    [{ keys: [{ ...jwk, kty: "EC", crv: "P-256" }] }, /y of key 1/],
    [{ max_bits: "48" }, /max_bits/],
    [{ max_bits: 72 }, /max_bits/],
    [{ fold: "false" }, /fold/],
    [{ context_hex: "abc" }, /context_hex/],
  ]) {
    assert.throws(() => parse(set), cause);
  }
});

test("a code is one scan until it has left the view", () => {
  /** A frame is the letters of its codes. */
  function scans(frames, step = 100) {
    const sightings = new Sightings();
    return frames.map((frame, i) => sightings.see([...frame], i * step)).join("");
  }
  const times = (count, frame) => Array(count).fill(frame);
  assert.equal(scans(times(100, "a")), "a");
  assert.equal(scans(["a", ...times(15, ""), "a"]), "a", "blurred for a moment");
  assert.equal(scans(["a", "", "a"], 5000), "a", "on a phone that stalls");
  assert.equal(scans(["a", ...times(25, ""), "a"]), "aa");
  assert.equal(scans(times(30, ["ab", "ba"]).flat()), "ab", "two on one sheet");
  assert.equal(scans(["a", "b"]), "a", "the first verdict has its moment");
});
