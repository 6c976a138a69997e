/** Which Ed25519 edge cases are accepted. */
export type Policy = "default" | "rfc8032" | "zip215" | "libsodium" | "openssl";

export interface VerifyOptions {
  policy?: Policy;
  /** RFC 8032's context, of at most 255 bytes. For Ed25519, a context alone means the variant `ctx`. */
  context?: Uint8Array;
  variant?: "pure" | "ctx" | "ph";
}

export interface UntruncateOptions extends VerifyOptions {
  /** The deepest search, 48 by default. An invalid signature costs all of it. */
  maxBits?: number;
  /** Exactly how many bits were dropped. By default the length tells, or `unpack` tries each depth. */
  bits?: number;
  /** Whether the writer folded three of the dropped bits into R. */
  fold?: boolean;
}

export interface UnpackOptions extends UntruncateOptions {
  /** By default the characters of a string tell it, and a `Uint8Array` is binary. */
  encoding?: "base45" | "base10" | "base64url" | "binary";
}

export interface Unpacked {
  /** One signed message has several valid payloads, so tell duplicates by this. */
  message: Uint8Array;
  /** The index of the key that signed it. */
  key: number;
  /** How many bits were dropped. */
  bits: number;
}

/** What `edhs batch-unpack --json` says of a scan, without `--seen`. */
export interface Answer {
  /** "refused" is a genuine ticket that a rule turns away, or whose key is revoked or out of date. */
  status: "valid" | "refused" | "invalid" | "malformed";
  /** Unless it is valid, why. */
  reason?: string;
  /** If it is genuine: the message, or `message_base64` if that is not UTF-8. Tell duplicates by it. */
  message?: string;
  message_base64?: string;
  /** Its key's `kid`, if it has one. */
  signer?: string;
  /** Always "keys.json". */
  key?: string;
  bits?: number;
}

/** The keys and rules of a keys.json. It remembers no scan. */
export interface KeySet {
  /** How many keys it has that are not revoked. */
  readonly size: number;
  /** How many more it has that edhs cannot use. */
  readonly passedOver: number;
  /** The deepest search: the set's `max_bits`, or 32. */
  readonly maxBits: number;
  /** Whether it has `accept` or a context. Without one, all that a key ever signed is valid, so admit nobody. */
  readonly namesEvent: boolean;

  /** Judges a payload in any encoding, or a link, as a gate does. */
  check(payload: string | Uint8Array): Answer;
}

/**
 * A key's length gives its scheme: 32 bytes for Ed25519, 57 for Ed448, 33 or 65 for P-256. A key that is no curve
 * point makes signatures invalid. Malformed input throws an `EdhsError`, and an argument of the wrong type a
 * `TypeError`. Calls are synchronous, and a deep search takes seconds, so a page makes them in a worker.
 */
export interface Edhs {
  /** A P-256 signature is r and then s, of 32 bytes each, as Web Crypto writes it. */
  verify(publicKey: Uint8Array, signature: Uint8Array, message: Uint8Array, options?: VerifyOptions): boolean;

  /** The whole signature, or null if no value of the dropped bits makes a valid one. */
  untruncate(
    publicKey: Uint8Array,
    truncated: Uint8Array,
    message: Uint8Array,
    options?: UntruncateOptions,
  ): Uint8Array | null;

  /** Reads what `edhs pack` wrote, in any encoding or as a link. Null if none of the keys signed it. */
  unpack(publicKeys: readonly Uint8Array[], payload: string | Uint8Array, options?: UnpackOptions): Unpacked | null;

  /**
   * Reads a JWK Set, as `edhs key convert --format jwks` writes it. Keys' dates are held against `at`, or else the
   * time of each check. A set with no key that edhs can use throws the kind "unsupported".
   */
  readKeySet(file: string | Uint8Array, options?: { at?: Date }): KeySet;
}

/** "secret" is a secret key where public ones belong. */
export type ErrorKind = "malformed" | "secret" | "ambiguous" | "unsupported" | "bad_argument" | "limit" | "internal";

export class EdhsError extends Error {
  constructor(kind: ErrorKind, message: string);
  readonly kind: ErrorKind;
}

/** Makes a verifier with its own memory and tables. `wasm` is edhs.wasm; by default it is read from beside edhs.js. */
export function load(wasm?: BufferSource): Promise<Edhs>;
