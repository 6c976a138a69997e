// Loads edhs.wasm and passes it arguments. edhs.d.ts describes the calls, and exports.cpp is their other side.

/** @import * as Api from "./edhs.d.ts" */

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => void} _initialize
 * @property {(size: number) => number} reserve
 * @property {() => number} verify
 * @property {() => number} untruncate
 * @property {() => number} unpack
 * @property {() => number} read_key_set
 * @property {() => number} check
 * @property {() => number} result_data
 * @property {() => number} result_size
 */

/**
 * Those of `edhs::ErrorKind` that the core throws, by their values.
 * @type {Record<number, Api.ErrorKind>}
 */
const ERROR_KINDS = { 0: "malformed", 1: "ambiguous", 2: "unsupported", 3: "bad_argument", 7: "limit" };

/** A call's arguments are copied into a memory that cannot pass 2 GiB. */
const MAX_ARGUMENT_BYTES = 2 ** 29;

const NOTHING = new Uint8Array();
const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class EdhsError extends Error {
  /**
   * @param {Api.ErrorKind} kind
   * @param {string} message
   */
  constructor(kind, message) {
    super(message);
    this.name = "EdhsError";
    this.kind = kind;
  }
}

/**
 * @param {unknown} value
 * @param {string} name
 * @returns {Uint8Array}
 */
function bytes(value, name) {
  // `instanceof` would refuse an array from another frame, or from a test runner's sandbox.
  if (ArrayBuffer.isView(value) && Reflect.get(value, Symbol.toStringTag) === "Uint8Array") {
    return /** @type {Uint8Array} */ (value);
  }
  throw new TypeError(`${name} must be a Uint8Array`);
}

/**
 * @param {unknown} value
 * @param {string} name
 */
const textOrBytes = (value, name) =>
  typeof value === "string" ? encoder.encode(value) : bytes(value, `${name} that is not a string`);

/** @param {Date | undefined} at */
function seconds(at) {
  if (at === undefined) return NOTHING;
  if (!Number.isFinite(at?.getTime?.())) throw new TypeError("at must be a valid Date");
  return new Uint8Array(BigInt64Array.of(BigInt(Math.floor(at.getTime() / 1000))).buffer);
}

/** @type {Map<string, Uint8Array>} */
const words = new Map();

/**
 * An option's word. Encoding one takes as long as hashing a message does, so the first few are kept.
 * @param {unknown} value
 * @param {string} name
 */
function word(value, name) {
  if (typeof value !== "string") throw new TypeError(`${name} must be a string`);
  const encoded = words.get(value) ?? encoder.encode(value);
  if (words.size < 32) words.set(value, encoded);
  return encoded;
}

/**
 * @param {number | undefined} value
 * @param {string} name
 */
function bitCount(value, name) {
  if (value === undefined) return NOTHING;
  if (Number.isInteger(value) && value >= 0 && value <= 64) return Uint8Array.of(value);
  throw new EdhsError("bad_argument", `${name} must be a whole number from 0 to 64`);
}

/**
 * A misspelt option would leave a check weaker than its caller meant, so it is an error.
 * @param {object} options
 */
function refuseUnknown(options) {
  for (const name in options) throw new TypeError(`unknown option ${name}`);
}

/** @param {Api.UntruncateOptions} options */
function optionRow({ policy = "default", context = NOTHING, variant, bits, maxBits, fold = false, ...rest }) {
  refuseUnknown(rest);
  if (typeof fold !== "boolean") throw new TypeError("fold must be true or false");
  return [
    word(policy, "policy"),
    bytes(context, "context"),
    word(variant ?? "", "variant"),
    bitCount(bits, "bits"),
    bitCount(maxBits, "maxBits"),
    Uint8Array.of(Number(fold)),
  ];
}

/** @returns {Promise<BufferSource>} */
async function readWasm() {
  const url = new URL("edhs.wasm", import.meta.url);
  if (url.protocol === "file:") {
    const files = "node:fs/promises"; // In a variable, so that bundlers leave it alone.
    return (await import(/* webpackIgnore: true */ /* @vite-ignore */ files)).readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be fetched: status ${response.status}`);
  return response.arrayBuffer();
}

/**
 * What the C library asks of a system: an empty environment, randomness, and the time.
 * @param {() => ArrayBuffer} memory
 * @returns {WebAssembly.Imports}
 */
function systemCalls(memory) {
  const stop = () => {
    throw new EdhsError("internal", "edhs.wasm has stopped");
  };
  return {
    env: {
      emscripten_notify_memory_growth() {},
      getentropy(/** @type {number} */ at, /** @type {number} */ size) {
        crypto.getRandomValues(new Uint8Array(memory(), at, size));
        return 0;
      },
    },
    wasi_snapshot_preview1: {
      environ_sizes_get(/** @type {number[]} */ ...places) {
        for (const at of places) new Uint32Array(memory(), at, 1).fill(0);
        return 0;
      },
      environ_get: () => 0,
      clock_time_get(/** @type {number} */ _clock, /** @type {bigint} */ _precision, /** @type {number} */ at) {
        new DataView(memory()).setBigInt64(at, BigInt(Date.now()) * 1_000_000n, true);
        return 0;
      },
      proc_exit: stop,
      fd_write: stop,
      fd_seek: stop,
      fd_close: stop,
    },
  };
}

/** @type {typeof Api.load} */
export async function load(wasm) {
  const imports = systemCalls(() => core.memory.buffer);
  const { instance } = await WebAssembly.instantiate(wasm ?? (await readWasm()), imports);
  const core = /** @type {Exports} */ (instance.exports);
  core._initialize();

  const result = () => new Uint8Array(core.memory.buffer, core.result_data(), core.result_size()).slice();

  /**
   * Whether the signature is valid.
   * @param {() => number} operation
   * @param {Uint8Array[]} row
   */
  function call(operation, row) {
    const size = row.reduce((sum, item) => sum + 4 + item.length, 0);
    if (size > MAX_ARGUMENT_BYTES) throw new EdhsError("limit", "a call takes at most 512 MiB");
    let at = core.reserve(size);
    const memory = new Uint8Array(core.memory.buffer);
    for (const item of row) {
      for (let shift = 0; shift < 32; shift += 8) memory[at++] = item.length >>> shift;
      memory.set(item, at);
      at += item.length;
    }
    const status = operation();
    if (status >= 0) return status === 1;
    const failure = result();
    const kind = failure[1] === 1 ? "secret" : (ERROR_KINDS[failure[0]] ?? "internal");
    throw new EdhsError(kind, decoder.decode(failure.subarray(2)));
  }

  /**
   * @param {() => number} operation
   * @param {Uint8Array[]} row
   */
  function callForJson(operation, row) {
    call(operation, row);
    return JSON.parse(decoder.decode(result()));
  }

  /**
   * The arguments of the one key set that edhs.wasm holds. Any other is read again, so none has to be freed.
   * @type {Uint8Array[] | null}
   */
  let held = null;

  /** @param {Uint8Array[]} row */
  function hold(row) {
    held = null;
    const members = callForJson(core.read_key_set, row);
    held = row;
    return members;
  }

  /** @type {(key: unknown, signature: unknown, message: unknown, options?: Api.UntruncateOptions) => Uint8Array[]} */
  const signedRow = (key, signature, message, options = {}) => [
    ...optionRow(options),
    bytes(key, "the public key"),
    bytes(signature, "the signature"),
    bytes(message, "the message"),
  ];

  return {
    verify: (...signed) => call(core.verify, signedRow(...signed)),

    untruncate: (...signed) => (call(core.untruncate, signedRow(...signed)) ? result() : null),

    unpack(publicKeys, payload, { encoding, ...options } = {}) {
      if (!Array.isArray(publicKeys)) throw new TypeError("the public keys must be an array");
      const row = [
        textOrBytes(payload, "a payload"),
        word(encoding ?? (typeof payload === "string" ? "" : "binary"), "encoding"),
        ...optionRow(options),
        ...Array.from(publicKeys, (key) => bytes(key, "a public key")),
      ];
      if (!call(core.unpack, row)) return null;
      const answer = result();
      const [key, bits] = new Uint32Array(answer.buffer, 0, 2);
      return { message: answer.slice(8), key, bits };
    },

    readKeySet(file, { at, ...rest } = {}) {
      refuseUnknown(rest);
      const row = [new Uint8Array(textOrBytes(file, "a key set")), seconds(at)];
      return {
        ...hold(row),
        check(payload) {
          if (held !== row) hold(row);
          return callForJson(core.check, [textOrBytes(payload, "a payload")]);
        },
      };
    },
  };
}
