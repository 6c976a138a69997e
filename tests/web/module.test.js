// The module, as a program in Node uses it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { ECDH } from "node:crypto";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { gzipSync } from "node:zlib";

import { EdhsError, load } from "../../build/web/edhs.js";
import { ROOT, SITE, bytes, issuer, jsonLines, scratch, sha256, tool } from "./support.js";

const edhs = await load();
const office = issuer("office");
const door = issuer("door", "p256");
const seat = bytes("seat 8");
const failsAs = (kind, message = /./) => (error) => {
  assert(error instanceof EdhsError, error);
  assert.equal(error.kind, kind, error.message);
  assert.match(error.message, message);
  return true;
};

test("a key's length gives its scheme", () => {
  const compressed = bytes(ECDH.convertKey(door.key, "prime256v1", undefined, undefined, "compressed"));
  for (const { key, sign } of [office, door, { ...door, key: compressed }, issuer("vault", "ed448")]) {
    const signature = sign(seat);
    assert.equal(edhs.verify(key, signature, seat), true);
    assert.equal(edhs.verify(key, signature, bytes("seat 9")), false);
  }
});

test("a key off the curve is invalid, not malformed", () => {
  const offEdwards = new Uint8Array(32).fill(2, 0, 1);
  const offP256 = door.key.with(64, door.key[64] ^ 1);
  assert.equal(edhs.verify(offEdwards, office.sign(seat), seat), false);
  assert.equal(edhs.verify(offP256, door.sign(seat), seat), false);
  assert.equal(edhs.unpack([offEdwards, offP256], office.ticket(seat)), null);
});

test("each call takes a context", () => {
  const context = bytes("gate");
  const signature = office.sign(seat, "--context", "gate");
  const ticket = office.ticket(seat, "--context", "gate", "--bits", 16);
  assert.equal(edhs.verify(office.key, signature, seat, { context }), true);
  assert.equal(edhs.verify(office.key, signature, seat), false);
  assert.deepEqual(edhs.untruncate(office.key, signature.slice(0, 62), seat, { context }), signature);
  assert.deepEqual(edhs.unpack([office.key], ticket, { context, maxBits: 16 }).message, seat);
  context[0] ^= 1; // What the module keeps between calls must follow the bytes, and not the object.
  assert.equal(edhs.unpack([office.key], ticket, { context, maxBits: 16 }), null);
});

test("unpack reads every encoding and links, under mixed schemes", () => {
  const keys = [door.key, office.key];
  for (const [key, signer] of [door, office].entries()) {
    const expected = { message: seat, key, bits: 16 };
    for (const flags of [["--encoding", "base45"], ["--encoding", "base10"], ["--encoding", "base64url"], ["--url", "https://t.example/"]]) {
      assert.deepEqual(edhs.unpack(keys, String(signer.packed(seat, "--bits", 16, ...flags))), expected);
    }
    assert.deepEqual(edhs.unpack(keys, signer.packed(seat, "--bits", 16, "--encoding", "binary")), expected);
  }
});

test("unpack keeps to maxBits and fold", () => {
  const deep = office.ticket(seat, "--bits", 48);
  assert.equal(edhs.unpack([office.key], deep, { maxBits: 40 }), null);
  assert.equal(edhs.unpack([office.key], deep).bits, 48);
  assert.equal(edhs.unpack([office.key], office.ticket(seat, "--bits", 40, "--fold"), { fold: true }).bits, 40);
  assert.throws(() => edhs.untruncate(office.key, office.sign(seat).slice(0, 57), seat), failsAs("limit"));
});

test("a key set answers as batch-unpack does under the same file", () => {
  const [old, stolen, stranger] = ["old", "stolen", "stranger"].map((name) => issuer(name));
  const text = JSON.stringify({
    keys: [office.jwk, door.jwk, { ...old.jwk, exp: 1_000_000_000 }, stolen.jwk, { kty: "RSA" }],
    revoked: [stolen.jwk],
    accept: ["sat;", "both;"],
    cancelled_sha256: [sha256("sat;2")],
  });
  const cases = [
    [office.ticket("sat;1"), "valid"],
    [door.ticket(Buffer.from("both;\xff", "latin1"), "--bits", 16), "valid"],
    [office.ticket("sat;2"), "refused"],
    [office.ticket("sun;1"), "refused"],
    [old.ticket("sat;3"), "refused"],
    [stolen.ticket("sat;4"), "refused"],
    [stranger.ticket("sat;5"), "invalid"],
    [office.ticket("sat;6", "--bits", 40), "invalid"],
    ["no ticket?", "malformed"],
  ];
  writeFileSync(join(scratch, "keys.json"), text);
  const scans = cases.map(([ticket]) => ticket).join("\n");
  const expected = jsonLines(tool(["batch-unpack", "-p", "keys.json", "--json"], scans, [2]));

  const { check, ...members } = edhs.readKeySet(text);
  assert.deepEqual(members, { size: 3, passedOver: 1, maxBits: 32, namesEvent: true });
  for (const [i, [ticket, status]] of cases.entries()) {
    const answer = check(ticket);
    assert.equal(answer.status, status);
    // The tool goes on to name its flags.
    assert(!answer.reason || expected[i].reason.startsWith(answer.reason.split(";")[0]), answer.reason);
    assert.deepEqual({ ...answer, line: 0, reason: "" }, { ...expected[i], line: 0, reason: "" });
  }
  assert.equal(edhs.readKeySet(text, { at: new Date(999_999_999_000) }).check(cases[4][0]).status, "valid");
  assert.equal(check(cases[4][0]).status, "refused", "the first set is itself again");
});

test("a faulty key set throws, with the cause", () => {
  const read = (members) => () => edhs.readKeySet(JSON.stringify({ keys: [office.jwk], ...members }));
  assert.equal(read({})().namesEvent, false);
  assert.equal(read({ context_hex: "" })().namesEvent, false);
  assert.equal(read({ context_hex: "67" })().namesEvent, true);
  assert.throws(() => edhs.readKeySet("<html>"), failsAs("malformed", /not JSON/));
  assert.throws(() => edhs.readKeySet(readFileSync(join(scratch, "office.key"))), failsAs("secret"));
  assert.throws(read({ keys: [office.jwk, { kty: "RSA", d: "AQAB" }] }), failsAs("secret"));
  assert.throws(read({ keys: [] }), failsAs("unsupported"));
  for (const [name, value] of Object.entries({ max_bits: 72, fold: "false", context_hex: "abc", accept: "sat", cancelled_sha256: ["0"] })) {
    assert.throws(read({ [name]: value }), failsAs("malformed", new RegExp(name)));
  }
  assert.throws(() => edhs.readKeySet("{}", { at: "today" }), TypeError);
  assert.throws(() => edhs.readKeySet("{}", { maxBits: 48 }), TypeError);
});

test("results are the caller's own, and long messages make the memory grow", () => {
  const first = edhs.unpack([office.key], office.ticket(seat));
  const long = new Uint8Array(40 << 20).fill(7);
  assert.equal(edhs.verify(office.key, office.sign(long), long), true);
  edhs.unpack([office.key], office.ticket("seat 9"));
  assert.deepEqual(first.message, seat);
});

test("malformed input throws, however often, and harms nothing", () => {
  const signature = office.sign(seat);
  const verify = (options) => () => edhs.verify(office.key, signature, seat, options);
  assert.throws(() => edhs.verify(office.key.slice(1), signature, seat), failsAs("malformed", /31/));
  assert.throws(() => edhs.verify(office.key, signature.slice(1), seat), failsAs("malformed", /63/));
  assert.throws(() => edhs.unpack([office.key], ""), failsAs("malformed"));
  assert.throws(() => edhs.unpack([], office.ticket(seat)), failsAs("bad_argument"));
  assert.throws(() => edhs.verify(door.key, signature, seat, { context: seat }), failsAs("bad_argument"));
  assert.throws(verify({ policy: "strict" }), /unknown policy 'strict'.*zip215/);
  assert.throws(verify({ context: new Uint8Array(256) }), /255/);
  for (const maxBits of [-1, 8.5, 65, 304, NaN, "48"]) {
    assert.throws(() => edhs.unpack([office.key], "", { maxBits }), failsAs("bad_argument", /maxBits/));
  }
  for (const options of [{ polcy: "zip215" }, { context: "gate" }, "zip215"]) assert.throws(verify(options), TypeError);
  assert.throws(() => edhs.verify(office.key, signature, "seat 8"), TypeError);
  assert.throws(() => edhs.unpack(office.key, "text"), TypeError);
  for (let i = 0; i < 20_000; i++) assert.throws(() => edhs.unpack([office.key], "not a ticket?"), EdhsError);
  assert.equal(verify()(), true);
});

test("compressed, the module is at most 250 KB, and the page's first load 800 KB", (t) => {
  const size = (names) => names.reduce((sum, name) => sum + gzipSync(readFileSync(join(SITE, name))).length, 0);
  const loaded = readdirSync(SITE, { recursive: true }).filter((name) => /\.(html|css|js|json|wasm|png)$/.test(name));
  const [module, page] = [size(["edhs.js", "edhs.wasm"]), size(loaded.filter((name) => name !== "keys.json"))];
  t.diagnostic(`${module} and ${page} bytes`);
  assert(module <= 250_000 && page <= 800_000);
});

test("the tarball installs, and runs the example in the docs", () => {
  const run = (command, ...args) => String(execFileSync(command, args, { cwd: scratch }));
  const tarball = readdirSync(join(ROOT, "build/dist")).findLast((name) => name.endsWith(".tgz"));
  writeFileSync(join(scratch, "package.json"), "{}");
  run("npm", "install", "--offline", "--no-audit", join(ROOT, "build/dist", tarball));
  const [, example] = readFileSync(join(ROOT, "docs/web.md"), "utf8").match(/```js\n(.*?)```/s);
  writeFileSync(join(scratch, "example.mjs"), example);
  writeFileSync(join(scratch, "keys.json"), JSON.stringify({ keys: [office.jwk], accept: ["seat"] }));
  assert.equal(run(process.execPath, "example.mjs", office.ticket(seat)), "seat 8\n");
});
