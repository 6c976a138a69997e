// The page on a host of plain files: its screens, its list, and the guest's side.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";

import { PHONE, nudge, rows, scan, screenshot, shows, tap, verdict, visit } from "./browser.js";
import { serve } from "./hosts.js";
import { SITE, issuer, jsonLines, sha256 } from "./support.js";

const office = issuer("office");
const stranger = issuer("stranger");
const KEYS = { keys: [office.jwk], accept: [""] };

async function exported(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), tap(page, "Export")]);
  return jsonLines(readFileSync(await download.path()));
}

test("each verdict fills a phone's screen, with its own words and shape", async (t) => {
  const door = issuer("door", "p256");
  const site = await serve(t, {
    keys: [door.jwk, { kty: "RSA" }, { ...office.jwk, kid: "Box office" }],
    accept: ["Sat"],
    cancelled_sha256: [sha256("Sat, row A")],
  });
  const page = await visit(t, site.url);
  await shows(page, "#camera-notice", "The camera was refused");
  await shows(page, "#readiness", /2 keys.*1 unusable/);
  await screenshot(page, "start");

  const message = "Sat, row C, seat 8\nAda Byron";
  const shapes = new Set();
  for (const [name, ticket, words] of [
    ["admit", office.ticket(message), /^Admit \| Sat, row C, seat 8 \| Ada Byron \| Signed by Box office \| Only this phone was checked.$/],
    ["duplicate", office.ticket(message, "--bits", 8, "--encoding", "base45"), /^Already scanned \| First scanned/],
    ["refused", office.ticket("Sat, row A"), /^Refused \| The ticket was cancelled. \| Sat, row A/],
    ["invalid", stranger.ticket("Sat, row B"), /^Not valid \| .* 32 dropped bits/],
  ]) {
    assert.match(await scan(page, ticket), words);
    await screenshot(page, name);
    assert.deepEqual(await page.locator("#verdict").boundingBox(), { x: 0, y: 0, ...PHONE.viewport });
    shapes.add(await page.locator("#verdict path:visible").getAttribute("d"));
  }
  assert.equal(shapes.size, 4);
  assert.match(await scan(page, door.ticket("Sat, row D", "--bits", 16)), /^Admit \| Sat, row D \| Signed by door/);
  assert.match(await scan(page, office.ticket("Sun, row D")), /^Refused \| .*'Sat'.* \| Sun, row D/);
  assert.match(await scan(page, office.ticket("Sat, row E", "--bits", 40)), /^Not valid/);
  assert.match(await scan(page, "https://example.org/menu"), /^Not valid \| This code is not a ticket/);
  assert.doesNotMatch(await scan(page, office.ticket(`Sat ${"long ".repeat(30)}`)), /goes on/);
  assert.match(await scan(page, office.ticket(`Sat${"\n".repeat(40)}VOID`)), /The message goes on/);
  await screenshot(page, "long");

  await page.keyboard.press("Escape");
  await shows(page, "#count", "(4)");
  for (const control of await page.locator("main button:visible").all()) {
    const { x, y, width, height } = await control.boundingBox();
    assert(width >= 48 && height >= 48 && x + width <= PHONE.viewport.width && y + height <= PHONE.viewport.height);
  }
});

test("it works with the server stopped, says so only while that is true, and picks up a new site", async (t) => {
  const site = await serve(t, KEYS);
  const page = await visit(t, site.url);
  await shows(page, "#readiness", "works offline");
  const devtools = await page.context().newCDPSession(page);
  assert.deepEqual((await devtools.send("Page.getAppManifest")).errors, []);
  await site.stop();
  await page.reload();
  assert.match(await scan(page, office.ticket("offline")), /^Admit/);
  await page.locator("#photo").setInputFiles(office.picture(Buffer.of(0xff, 1), "--encoding", "binary"));
  await shows(page, "#verdict-message", "(bytes) ff 01");

  await page.evaluate(async () => caches.delete((await caches.keys())[0]));
  await nudge(page);
  await shows(page, "#readiness", "needs the network");
  await site.start();
  while (!(await page.locator("#readiness").textContent()).includes("works offline")) {
    await nudge(page).then(() => page.waitForTimeout(100));
  }

  const edited = (name, from, to) => (site.files[name] = readFileSync(join(SITE, name), "utf8").replace(from, to));
  edited("index.html", "<h1>Ticket check", "<h1>Newer");
  edited("service-worker.js", 'VERSION = "', 'VERSION = "2');
  await page.evaluate(async () => {
    const changed = new Promise((resolve) => (navigator.serviceWorker.oncontrollerchange = resolve));
    await Promise.all([changed, (await navigator.serviceWorker.ready).update()]);
  });
  await page.reload();
  await shows(page, "h1", "Newer");
});

test("a guest's link shows a code that a gate admits, and nothing that could lose it", async (t) => {
  const site = await serve(t, { keys: [office.jwk], fold: true, context_hex: "6761" });
  const link = office.ticket("Row F, seat 2", "--url", site.url, "--fold", "--context", "ga");
  const guest = await visit(t, `${link.replace("#", "?from=mail#")}.`);
  assert.match(await verdict(guest), /^Genuine ticket \| Show this code .* \| Row F, seat 2/);
  assert.doesNotMatch(await guest.locator("body").innerText(), /checked in/i);
  assert.equal(await guest.locator("button:visible, input:visible").count(), 0);
  await guest.keyboard.press("Escape");
  assert(guest.url().includes(new URL(link).hash));
  await screenshot(guest, "guest");

  const steward = await visit(t, site.url);
  await shows(steward, "#readiness", "1 key");
  await steward.locator("#photo").setInputFiles({ name: "screen.png", mimeType: "image/png", buffer: await guest.screenshot() });
  assert.match(await verdict(steward), /^Admit \| Row F, seat 2/);

  await guest.goto(stranger.ticket("forged", "--url", site.url));
  await shows(guest, "#verdict-title", "Not valid");
  assert(await guest.locator("#ticket-code").isHidden());
});

test("two tabs admit a ticket once", async (t) => {
  const site = await serve(t, KEYS);
  const page = await visit(t, site.url);
  const other = await page.context().newPage();
  await other.goto(site.url);
  const ticket = office.ticket("Row F");
  const verdicts = await Promise.all([page, other].map((tab) => scan(tab, ticket)));
  assert.deepEqual(verdicts.map((words) => words.split(" | ")[0]).sort(), ["Admit", "Already scanned"]);
});

test("the list undoes, exports and clears, and a ticket's text stays text", async (t) => {
  const site = await serve(t, { ...KEYS, keys: [{ ...office.jwk, kid: "<b>office</b>\u200b" }] });
  const page = await visit(t, site.url);
  const markup = '<img src=x onerror="alert(1)">\u202e\x1b';
  const shown = '<img src=x onerror="alert(1)">\\u202e\\u001b';
  const ticket = office.ticket(markup);
  assert((await scan(page, ticket)).startsWith(`Admit | ${shown} | Signed by <b>office</b>\\u200b |`));
  await page.keyboard.press("Escape");
  await tap(page, "List (1)");
  await shows(page, "#entries li", shown);
  assert.equal(await page.locator("img, b").count(), 0);
  await tap(page, "Undo");
  await tap(page, "Really?");
  await shows(page, "#list-title", "0 tickets");
  assert.match(await scan(page, ticket), /^Admit/);

  await page.keyboard.press("Escape");
  await tap(page, "List (1)");
  const lines = await exported(page);
  assert.deepEqual(lines.map(({ status, message }) => [status, message]), ["valid", "undone", "valid"].map((s) => [s, markup]));
  assert(Math.abs(Date.parse(lines[0].first_seen) - Date.now()) < 300_000);
  await tap(page, "Clear");
  await tap(page, "Forget all?");
  await shows(page, "#list-title", "0 tickets");
  assert.match(await scan(page, ticket), /^Admit/);
});

test("the list and the keys that version 0.1 stored open whole", async (t) => {
  const site = await serve(t, KEYS);
  Object.assign(site.files, { "old.html": "<!doctype html>", "keys.json": 503 });
  const page = await visit(t, `${site.url}old.html`);
  await page.evaluate(async (text) => {
    localStorage.setItem("edhs keys /gate/keys.json", JSON.stringify({ text, fetched: Date.now() }));
    const opening = indexedDB.open("edhs ledger /gate/", 1);
    opening.onupgradeneeded = () => {
      const store = opening.result.createObjectStore("admitted");
      store.createIndex("time", "time");
      for (const [i, message] of [new TextEncoder().encode("Row Z"), Uint8Array.of(0xff)].entries()) {
        store.add({ message, signer: "office", time: Date.UTC(2026, 0, 2 - i) }, message);
      }
    };
    await new Promise((resolve) => (opening.onsuccess = resolve));
    opening.result.close();
  }, JSON.stringify({ keys: [office.jwk], context_hex: "6761" }));

  await page.goto(site.url);
  await scan(page, office.ticket("Row Z", "--context", "ga"));
  await scan(page, office.ticket("Row Y", "--context", "ga"));
  assert.deepEqual(await rows(page, 2), ["1 Already scanned Row Z", "2 Admit Row Y"]);
  await page.keyboard.press("Escape");
  await tap(page, "List (3)");
  assert.deepEqual((await exported(page)).slice(0, 2), [
    { status: "valid", message_base64: "/w==", signer: "office", first_seen: "2026-01-01T00:00:00Z" },
    { status: "valid", message: "Row Z", signer: "office", first_seen: "2026-01-02T00:00:00Z" },
  ]);
});

test("full storage admits nobody", async (t) => {
  const site = await serve(t, KEYS);
  const page = await visit(t, "about:blank");
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: new URL(site.url).origin, quotaSize: 10_000 });
  await page.goto(site.url);
  assert.match(await scan(page, office.ticket(randomBytes(20_000))), /^Cannot check \| .*storage is full/);
});

test("a browser that lacks what the page needs is told what would do", async (t) => {
  const site = await serve(t, KEYS);
  const page = await visit(t, "about:blank");
  for (const [lack, words] of [
    [() => delete globalThis.WebAssembly, "needs WebAssembly"],
    [() => delete AbortSignal.timeout, "too old. The page needs Chrome 103, Firefox 114, Safari 16"],
  ]) {
    await page.addInitScript(lack);
    await page.goto(site.url);
    await shows(page, "#start-notice", words);
    assert(await page.locator("main").isHidden());
  }
});
