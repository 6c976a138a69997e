// What the module's types must accept and refuse. tsc checks this file; nothing runs it.
import { EdhsError, load } from "../../src/front/web/module/edhs.js";

const edhs = await load();
const bytes = new Uint8Array();

edhs.verify(bytes, bytes, bytes, { policy: "zip215", context: bytes }) satisfies boolean;
edhs.untruncate(bytes, bytes, bytes, { maxBits: 32, fold: true }) satisfies Uint8Array | null;
edhs.unpack([bytes], "text")?.message satisfies Uint8Array | undefined;
edhs.readKeySet("{}", { at: new Date() }).check("text").message satisfies string | undefined;
new EdhsError("limit", "").kind satisfies string;

// @ts-expect-error: a ticket may be invalid.
edhs.unpack([bytes], "text").message;
// @ts-expect-error: a message is bytes.
edhs.verify(bytes, bytes, "text");
// @ts-expect-error: there is no such policy.
edhs.verify(bytes, bytes, bytes, { policy: "strict" });
