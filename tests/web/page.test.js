// The page, as a steward uses it. With EDHS_SCREENSHOTS=FOLDER, it leaves a picture of each screen there.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test, { after } from "node:test";
import { chromium } from "playwright-core";

import { PATIENCE_MS, PHONE, launchOptions, launchPhone, makeFilm, serve } from "./browser.js";
import { SITE, issuer, jsonLines, scratch, tool } from "./support.js";

const office = issuer("office");
const door = issuer("door", "p256");
const stranger = issuer("stranger");
const KEYS = { keys: [office.jwk], max_bits: 32 };

const browser = await chromium.launch(launchOptions("--deny-permission-prompts"));
after(() => browser.close());

async function visit(t, url, device = PHONE) {
  const context = await browser.newContext(device);
  context.setDefaultTimeout(PATIENCE_MS);
  const errors = [];
  context.on("weberror", (error) => errors.push(error.error()));
  t.after(() => context.close().then(() => assert.deepEqual(errors, [])));
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

const shows = (page, selector, text) => page.locator(selector, { hasText: text }).waitFor();

async function screenshot(page, name) {
  const folder = process.env.EDHS_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), animations: "disabled" });
}

/** The words of the verdict, once there is one. */
async function verdict(page) {
  const words = () => document.querySelector('#verdict[data-kind]:not([data-kind="checking"]) #verdict-text')?.innerText;
  return (await (await page.waitForFunction(words)).jsonValue()).replace(/\n+/g, " | ");
}

async function enter(page, text) {
  await page.locator("#code").fill(text);
  await page.keyboard.press("Enter");
}

const scan = (page, text) => enter(page, text).then(() => verdict(page));

/** Runs in the page, and lists each verdict that it shows in `window.seen`. */
function noteVerdicts() {
  window.seen = [];
  new MutationObserver(([{ target }]) => {
    const { kind = "checking" } = target.dataset;
    if (kind !== "checking") window.seen.push(`${kind} ${target.querySelector("#verdict-message").textContent}`);
  }).observe(document, { attributeFilter: ["data-kind"], subtree: true });
}

function picture(name, signer, message, ...flags) {
  signer.packed(message, "--qr", `${name}.png`, ...flags);
  return join(scratch, `${name}.png`);
}

test("the camera scans each code once while it stays in view, and a restart forgets nothing", async (t) => {
  const site = await serve(t, JSON.parse(tool(["key", "convert", "office.pub", "--format", "jwks"])));
  const first = picture("first", office, "Row C, seat 8");
  const link = picture("link", office, "Row C, seat 9", "--url", site.url);
  const film = await makeFilm(await visit(t, "about:blank"), [[first, 6], [link, 4], [null, 4]]);

  const { context, page, profile } = await launchPhone(t, { film });
  const requests = [];
  context.on("request", (request) => requests.push(request.url()));
  await page.addInitScript(noteVerdicts);
  await page.goto(site.url);
  await shows(page, "#verdict-title", "Already scanned");
  const seen = await page.evaluate(() => window.seen);
  assert.deepEqual(seen.slice(0, 2).sort(), ["admit Row C, seat 8", "admit Row C, seat 9"]);
  assert.equal(seen[2], seen[0].replace("admit", "duplicate"));
  await page.getByRole("button", { name: "Next" }).tap();
  await screenshot(page, "camera");
  assert.deepEqual(requests.filter((url) => !url.startsWith(site.url)), []);
  assert.deepEqual(site.requests.filter((line) => !/^GET \/gate\/[\w./-]*$/.test(line)), []);

  await shows(page, "#readiness", "works offline");
  await context.close();
  await site.stop();
  const restarted = await launchPhone(t, { film, profile });
  await restarted.page.goto(site.url);
  assert.match(await verdict(restarted.page), /^Already scanned \| First scanned \d+ \w+ ago, at .*\d:\d\d.* \| Row C/);
});

test("each verdict fills a phone's screen, with its own words and shape", async (t) => {
  const site = await serve(t, { ...KEYS, keys: [door.jwk, { kty: "RSA" }, { ...office.jwk, kid: "Box office" }], max_bits: 24 });
  const page = await visit(t, site.url);
  await shows(page, "#camera-notice", "The camera was refused");
  await shows(page, "#readiness", /2 keys.*1 unusable/);
  await screenshot(page, "refused");

  const message = "Row C, seat 8\nFriday 19:30";
  const shapes = new Set();
  for (const [name, ticket, words] of [
    ["admit", office.ticket(message, "--bits", 24), /^Admit \| Row C, seat 8 \| Friday 19:30 \| Signed by Box office$/],
    ["duplicate", office.ticket(message, "--bits", 8, "--encoding", "base10"), /^Already scanned \| First scanned/],
    ["invalid", stranger.ticket("Row A"), /^Not valid \| None of this venue's keys signed this code.$/],
  ]) {
    assert.match(await scan(page, ticket), words);
    await screenshot(page, name);
    assert.deepEqual(await page.locator("#verdict").boundingBox(), { x: 0, y: 0, ...PHONE.viewport });
    shapes.add(await page.locator("#verdict path:visible").getAttribute("d"));
  }
  assert.equal(shapes.size, 3);
  assert.match(await scan(page, door.ticket("Row D", "--bits", 16)), /^Admit \| Row D \| Signed by door$/);
  assert.match(await scan(page, office.ticket("Row E", "--bits", 32)), /^Not valid/);
  assert.match(await scan(page, "https://example.org/menu"), /^Not valid \| This code is not a ticket/);

  await page.getByRole("button", { name: "Next" }).tap();
  for (const control of await page.locator("main button:visible").all()) {
    const { x, y, width, height } = await control.boundingBox();
    assert(width >= 48 && height >= 48 && x + width <= PHONE.viewport.width && y + height <= PHONE.viewport.height);
  }
});

test("it works with the server stopped, and picks up new keys and a new site when that is back", async (t) => {
  const site = await serve(t, KEYS);
  const page = await visit(t, site.url);
  await shows(page, "#readiness", "works offline");
  const devtools = await page.context().newCDPSession(page);
  assert.deepEqual((await devtools.send("Page.getAppManifest")).errors, []);
  await site.stop();
  await page.reload();
  assert.match(await scan(page, office.ticket("offline")), /^Admit/);
  await page.locator("#photo").setInputFiles(picture("binary", office, Buffer.of(0xff, 1), "--encoding", "binary"));
  await shows(page, "#verdict-message", "(bytes) ff 01");
  assert.match(await scan(page, stranger.ticket("new")), /^Not valid/);

  site.files["keys.json"] = Buffer.from(`\ufeff${JSON.stringify({ ...KEYS, keys: [stranger.jwk, door.jwk] })}`, "utf16le");
  await site.start();
  await page.context().setOffline(true);
  await page.context().setOffline(false);
  await shows(page, "#readiness", "2 keys");
  assert.match(await scan(page, stranger.ticket("new", "--bits", 8)), /^Admit/);
  assert.match(await scan(page, office.ticket("withdrawn")), /^Not valid/);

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

test("a link only checks a ticket, and two tabs admit it once", async (t) => {
  const site = await serve(t, { ...KEYS, fold: true, context_hex: "6761" });
  const link = office.ticket("Row F, seat 2", "--url", site.url, "--fold", "--context", "ga");
  const page = await visit(t, link);
  assert.match(await verdict(page), /^Genuine, not checked in \| .* \| Row F, seat 2/);
  assert.doesNotMatch(await page.locator("body").innerText(), /admit/i);
  await screenshot(page, "genuine");
  await page.goto(stranger.ticket("forged", "--url", site.url));
  await shows(page, "#verdict-title", "Not valid");

  const other = await page.context().newPage();
  await other.goto(site.url);
  await Promise.all([page, other].map((tab) => tab.locator("#code").fill(link)));
  await Promise.all([page, other].map((tab) => tab.evaluate(() => document.querySelector("#entry").requestSubmit())));
  const titles = (await Promise.all([page, other].map(verdict))).map((words) => words.split(" | ")[0]);
  assert.deepEqual(titles.sort(), ["Admit", "Already scanned"]);
});

test("the keyboard alone scans, lists, exports and clears, and a ticket's text stays text", async (t) => {
  const site = await serve(t, { ...KEYS, keys: [{ ...office.jwk, kid: "<b>office</b>" }] });
  const page = await visit(t, site.url, {});
  const { keyboard } = page;
  const type = (text) => keyboard.type(`${text}\n`).then(() => verdict(page));
  async function press(name) {
    for (let i = 0; i < 9 && (await page.locator("button:focus", { hasText: name }).count()) === 0; i++) await keyboard.press("Tab");
    await keyboard.press("Enter");
  }

  let [seat, spaced] = [0, ""];
  while (!spaced.startsWith(" ")) spaced = office.ticket(`seat ${++seat}`); // As one in 45 does.
  await shows(page, "#readiness", "1 key");
  assert.match(await type(spaced), /^Admit/);
  const markup = '<img src=x onerror="alert(1)">\u202e\x1b';
  const shown = '<img src=x onerror="alert(1)">\\u202e\\u001b';
  assert.equal(await type(office.ticket(markup)), `Admit | ${shown} | Signed by <b>office</b>`);

  await press("Next");
  await press("List (2)");
  await shows(page, "#entries li:first-child", shown);
  assert.equal(await page.locator("img, b").count(), 0);
  await page.setViewportSize(PHONE.viewport);
  await screenshot(page, "list");
  const [download] = await Promise.all([page.waitForEvent("download"), press("Export")]);
  const exported = jsonLines(readFileSync(await download.path()));
  assert.deepEqual(exported.map(({ message }) => message), [`seat ${seat}`, markup]);
  assert(Math.abs(Date.parse(exported[0].first_seen) - Date.now()) < 120_000);

  page.once("dialog", (dialog) => dialog.accept());
  await press("Clear");
  await shows(page, "#list-notice", "0 tickets");
  await keyboard.press("Escape");
  await page.locator("#code:focus").waitFor();
  assert.match(await type(spaced), /^Admit/);
});

test("a ticket that is used up shows Admit, even when the next scan comes at once", async (t) => {
  const page = await visit(t, (await serve(t, KEYS)).url);
  await scan(page, office.ticket("warm")); // On a busy machine a cold search is slow enough to give way.
  await page.evaluate(noteVerdicts);
  await page.evaluate((tickets) => {
    for (const ticket of tickets) {
      document.querySelector("#code").value = ticket;
      document.querySelector("#entry").requestSubmit();
    }
  }, [office.ticket("first"), stranger.ticket("second")]);
  await shows(page, "#verdict-title", "Not valid");
  assert.deepEqual(await page.evaluate(() => window.seen), ["admit first", "invalid "]);
});

test("a long search leaves the page alive, can be cancelled, and gives way; Admit does not linger", async (t) => {
  const site = await serve(t, { ...KEYS, max_bits: 64 });
  const page = await visit(t, site.url);
  await enter(page, stranger.ticket("forged"));
  await shows(page, "#verdict-title", "Checking");
  await page.getByRole("button", { name: "Cancel" }).tap();
  assert.match(await verdict(page), /^Cannot check \| .*stopped/);

  await page.clock.install();
  await enter(page, stranger.ticket("forged"));
  await enter(page, office.ticket("next in line"));
  await page.clock.fastForward(4000);
  assert.match(await verdict(page), /^Admit \| next in line/);
  await page.clock.fastForward(6000);
  await page.locator("#verdict").waitFor({ state: "hidden" });
});

test("missing keys, a secret key, and full storage each get their message, and nobody is admitted", async (t) => {
  const site = await serve(t, KEYS);
  const page = await visit(t, site.url);
  await shows(page, "#readiness", "works offline");
  const ticket = office.ticket("Row G");

  const devtools = await page.context().newCDPSession(page);
  const quota = (size) => devtools.send("Storage.overrideQuotaForOrigin", { origin: new URL(site.url).origin, ...size });
  await quota({ quotaSize: 1 });
  assert.match(await scan(page, office.ticket("x".repeat(2000))), /^Cannot check \| .*storage is full/);
  await screenshot(page, "full");
  await quota({});

  for (const [text, cause] of [
    [JSON.stringify({ keys: [office.jwk, { kty: "RSA", d: "AQAB" }] }), "holds a secret key"],
    [null, "keys.json is missing"],
  ]) {
    site.files["keys.json"] = text;
    await page.reload();
    await shows(page, "#keys-notice", cause);
    assert.match(await scan(page, ticket), new RegExp(`^Cannot check \\| No keys: .*${cause}`));
  }
  await site.stop();
  await page.reload();
  assert.match(await scan(page, ticket), /^Cannot check \| No keys: .*no copy/);
});
