// The built site and tool, a scratch folder, and keys and tickets that the tool makes there.

import { spawnSync } from "node:child_process";
import { createHash, createPublicKey, randomUUID } from "node:crypto";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../..");
export const SITE = join(ROOT, "build/web");
export const TOOL = resolve(process.env.EDHS ?? join(ROOT, "build/edhs"));
const VECTORS = process.env.EDHS_VECTORS ?? join(ROOT, "../shared/vectors");

/** How long a browser is waited for, on a machine that is busy with other work. */
export const PATIENCE_MS = Number(process.env.EDHS_PATIENCE_MS ?? 120_000);

export const scratch = mkdtempSync(join(tmpdir(), "edhs-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export const bytes = (value, encoding) => new Uint8Array(Buffer.from(value, encoding));
export const hex = (value) => Buffer.from(value).toString("hex");
export const sha256 = (message) => createHash("sha256").update(message).digest("hex");
export const jsonLines = (text) => String(text).split("\n").filter(Boolean).map(JSON.parse);

/** The tool's output. */
export function tool(args, input = "", statuses = [0]) {
  const { status, stdout, stderr, error } = spawnSync(TOOL, args.map(String), { input, cwd: scratch, maxBuffer: 1e8 });
  if (!statuses.includes(status)) throw error ?? new Error(`edhs ${args.join(" ")}: status ${status}: ${stderr}`);
  return stdout;
}

export function issuer(name, scheme = "ed25519") {
  tool(["keygen", "-o", name, "--scheme", scheme]);
  const jwk = createPublicKey(readFileSync(join(scratch, `${name}.pub`))).export({ format: "jwk" });
  const coordinates = [jwk.x, jwk.y ?? ""].flatMap((each) => [...bytes(each, "base64url")]);
  const packed = (message, ...flags) => tool(["pack", "-k", `${name}.key`, ...flags], message);
  return {
    jwk: { ...jwk, kid: name },
    key: Uint8Array.from(scheme === "p256" ? [4, ...coordinates] : coordinates),
    packed,
    ticket: (message, ...flags) => String(packed(message, ...flags)).replace(/\n$/, ""),
    picture(message, ...flags) {
      const path = join(scratch, `${randomUUID()}.png`);
      packed(message, "--qr", path, ...flags);
      return path;
    },
    sign: (message, ...flags) => bytes(tool(["sign", "-k", `${name}.key`, "--format", "raw", ...flags], message)),
  };
}

/** The records of a file of public vectors. Without it, the test is skipped and there are none. */
export function vectors(test, name) {
  const path = join(VECTORS, name);
  if (existsSync(path)) return jsonLines(readFileSync(path));
  test.skip(`the vectors in ${path} are not there`);
  return [];
}
