// What the page makes of keys.json, and of its failures.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";

import { nudge, scan, screenshot, shows, visit } from "./browser.js";
import { serve } from "./hosts.js";
import { issuer, scratch, sha256, tool } from "./support.js";

const office = issuer("office");
const KEYS = { keys: [office.jwk], accept: ["gala;"] };

let seats = 0;
const newTicket = () => office.ticket(`gala;${++seats}`);

/** Changes keys.json, and waits until the page shows `words`. */
async function publish(site, page, content, selector, words) {
  site.files["keys.json"] = content;
  while (!words.test(await page.locator(selector).textContent())) await nudge(page).then(() => page.waitForTimeout(100));
}

test("the tool's keys.json names a key after its file, and its changes reach a running page", async (t) => {
  const written = (...flags) => tool(["key", "convert", "--format", "jwks", "--accept", "gala;", ...flags]);
  const site = await serve(t, JSON.parse(written("office.pub")));
  const page = await visit(t, site.url);
  assert.match(await scan(page, newTicket()), /^Admit .* Signed by office /);

  site.files["keys.json"] = JSON.stringify({ ...KEYS, cancelled_sha256: [sha256("gala;refunded")] });
  assert.match(await scan(page, office.ticket("gala;refunded")), /^Refused \| .*cancelled/);

  const agency = issuer("agency");
  issuer("spare");
  const rotated = written("office.pub", "agency.pub", "spare.pub", "-r", "office.pub");
  await publish(site, page, Buffer.from(`\ufeff${rotated}`, "utf16le"), "#readiness", /2 keys/);
  assert.match(await scan(page, newTicket()), /^Refused \| .*revoked/);
  assert.match(await scan(page, agency.ticket("gala;late")), /^Admit .* Signed by agency /);
});

test("100,000 cancellations are kept for a restart without a network", async (t) => {
  const site = await serve(t, { ...KEYS, cancelled_sha256: Array.from({ length: 100_000 }, (_, i) => sha256(`gala;r${i}`)) });
  const page = await visit(t, site.url);
  await shows(page, "#readiness", "works offline");
  await site.stop();
  await page.reload();
  assert.match(await scan(page, office.ticket("gala;r99999")), /^Refused/);
  assert.match(await scan(page, office.ticket("gala;r100000")), /^Admit/);
});

test("a host that fails leaves the last good keys, and one that withdraws them leaves none", async (t) => {
  const site = await serve(t, KEYS);
  const page = await visit(t, site.url);
  await shows(page, "#readiness", "works offline");
  const good = site.files["keys.json"];

  for (const [content, words] of [
    [503, /^$/],
    ["<html>Back soon", /last good keys .* not JSON/],
    [JSON.stringify({ ...KEYS, max_bits: "48" }), /last good keys .* max_bits/],
  ]) {
    await publish(site, page, content, "#keys-notice", words);
    assert.match(await scan(page, newTicket()), /^Admit/);
  }
  await page.reload();
  await shows(page, "#keys-notice", "last good keys");
  await screenshot(page, "last-good");
  assert.match(await scan(page, newTicket()), /^Admit/);

  const ticket = newTicket();
  for (const [content, words] of [
    [JSON.stringify({ keys: [office.jwk] }), /Nobody is admitted: .*--accept/],
    [401, /No keys: .*denied.*401/],
    [404, /No keys: .*missing/],
    ['{"keys":[]}', /No keys: .*has no key/],
    [readFileSync(join(scratch, "office.key")), /No keys: .*holds a secret key/],
    [403, /No keys: .*denied.*403/],
  ]) {
    await publish(site, page, good, "#keys-notice", /^$/);
    await publish(site, page, content, "#keys-notice", words);
    assert.match(await scan(page, ticket), new RegExp(`^Cannot check \\| ${words.source}`));
  }
  await site.stop();
  await page.reload();
  assert.match(await scan(page, ticket), /^Cannot check \| No keys: .*no copy/);
});
