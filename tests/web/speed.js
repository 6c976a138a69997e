// Usage: node tests/web/speed.js
// Times the module beside libsodium.js's verification, in CPU time. Rounds alternate, and the quickest of each counts.

import sodium from "libsodium-wrappers";
import { createPrivateKey, sign } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { load } from "../../build/web/edhs.js";
import { bytes, issuer, scratch } from "./support.js";

await sodium.ready;
const edhs = await load();

function microseconds(work) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return user + system;
}

const signedBy = ({ publicKey, privateKey }) => {
  const message = sodium.randombytes_buf(60);
  return [publicKey, sodium.crypto_sign_detached(message, privateKey), message];
};
const many = (count, make) => Array.from({ length: count }, make);
const pair = sodium.crypto_sign_keypair();
const keys = [pair.publicKey];
const ticket = ([, signature, message]) => Buffer.concat([signature.slice(0, 60), message]).toString("base64url");
const forged = () => ticket(signedBy(sodium.crypto_sign_keypair()));

const door = issuer("door", "p256");
const doorKey = { key: createPrivateKey(readFileSync(join(scratch, "door.key"))), dsaEncoding: "ieee-p1363" };
const signedByDoor = (message = sodium.randombytes_buf(60)) => [door.key, sign("sha256", message, doorKey), message];

// A name, how many inputs a round has, how to make one, and whether the answer to it is right.
const rows = [
  ["libsodium.js verify", 500, () => signedBy(pair), ([k, s, m]) => sodium.crypto_sign_verify_detached(s, m, k)],
  ["verify, one key", 500, () => signedBy(pair), (signed) => edhs.verify(...signed)],
  ["verify, a new key each time", 200, () => signedBy(sodium.crypto_sign_keypair()), (signed) => edhs.verify(...signed)],
  ["unpack, 32 bits dropped", 200, () => ticket(signedBy(pair)), (text) => edhs.unpack(keys, text)?.bits === 32],
  ["unpack, forged, to 48 bits", 1, forged, (text) => edhs.unpack(keys, text) === null],
  ["P-256 verify, one key", 100, () => signedByDoor(), (signed) => edhs.verify(...signed)],
  ["P-256 unpack, 32 bits dropped", 2, () => door.ticket(bytes("seat"), "--bits", 32), (text) => edhs.unpack([door.key], text)],
];

const first = ticket(signedBy(pair));
console.log(`the first ticket, which builds the tables: ${(microseconds(() => edhs.unpack(keys, first)) / 1000).toFixed(0)} ms`);

const best = rows.map(() => Infinity);
for (let round = 0; round < 4; round++) {
  for (const [i, [name, count, make, isRight]] of rows.entries()) {
    const inputs = many(count, make);
    const time = microseconds(() => {
      if (!inputs.every(isRight)) throw new Error(`${name}: a wrong answer`);
    });
    best[i] = Math.min(best[i], time / count);
  }
}
for (const [i, [name]] of rows.entries()) {
  console.log(`${name.padEnd(32)}${best[i].toFixed(1).padStart(12)} µs${(best[i] / best[0]).toFixed(2).padStart(11)} × its time`);
}
