// Reads keys.json: a JWK Set (RFC 7517, with RFC 8037's Ed25519), and the options that tickets were packed with.

/**
 * @typedef {object} KeySet
 * @property {Uint8Array[]} keys
 * @property {string[]} signers A name for each key.
 * @property {number} passedOver How many of the set's keys cannot check tickets.
 * @property {{maxBits: number, fold: boolean, context: Uint8Array}} options
 */

/**
 * @param {unknown} text
 * @param {string} name
 */
function coordinate(text, name) {
  if (typeof text !== "string" || !/^[\w-]{43}=?$/.test(text)) throw new Error(`${name} is not 32 bytes of base64url`);
  return Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
}

/**
 * Null for a key of another kind, or one that is not for verifying.
 * @param {Record<string, unknown>} jwk
 * @param {string} name
 */
function publicKey({ kty, crv, x, y, use = "sig", key_ops: operations = ["verify"] }, name) {
  if (use !== "sig" || !Array.isArray(operations) || !operations.includes("verify")) return null;
  if (kty === "OKP" && crv === "Ed25519") return Uint8Array.from(coordinate(x, `the x of ${name}`));
  if (kty !== "EC" || crv !== "P-256") return null;
  return Uint8Array.of(4, ...coordinate(x, `the x of ${name}`), ...coordinate(y, `the y of ${name}`));
}

/** @param {Record<string, unknown>} set */
function optionsOf({ max_bits: maxBits = 48, fold = false, context_hex: hex = "" }) {
  if (typeof maxBits !== "number" || !Number.isInteger(maxBits) || maxBits < 0 || maxBits > 64) {
    throw new Error("max_bits must be a whole number from 0 to 64");
  }
  if (typeof fold !== "boolean") throw new Error("fold must be true or false");
  if (typeof hex !== "string" || !/^(?:[\da-f]{2}){0,255}$/i.test(hex)) {
    throw new Error("context_hex must be at most 255 bytes in hex");
  }
  return { maxBits, fold, context: Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16)) };
}

/**
 * Throws an `Error` that names the fault. It never quotes the text, which might hold a secret.
 * @param {string} text
 * @returns {KeySet}
 */
export function parseKeySet(text) {
  let set;
  let holdsSecret = false;
  try {
    set = JSON.parse(text, (name, value) => {
      holdsSecret ||= name === "d";
      return value;
    });
  } catch {
    throw new Error("it is not JSON");
  }
  if (holdsSecret) {
    throw new Error('it holds a secret key (the member "d"). Take it off the server, and replace that key');
  }
  if (!Array.isArray(set?.keys)) throw new Error('it has no list of "keys"');

  const keys = [];
  const signers = [];
  for (const [index, jwk] of set.keys.entries()) {
    const name = `key ${index + 1}`;
    const key = publicKey(jwk ?? {}, name);
    if (key === null) continue;
    keys.push(key);
    signers.push(typeof jwk.kid === "string" && jwk.kid !== "" ? jwk.kid : name);
  }
  if (keys.length === 0) throw new Error("it has no Ed25519 or P-256 key for verifying");
  return { keys, signers, passedOver: set.keys.length - keys.length, options: optionsOf(set) };
}
