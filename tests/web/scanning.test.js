// The ways in: the camera, photos, a scanner that types, and pasted text. Camera and scanner are simulated.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";

import { enter, launchPhone, makeFilm, noteVerdicts, rows, screenshot, shows, tap, verdict, visit } from "./browser.js";
import { serve } from "./hosts.js";
import { SITE, issuer } from "./support.js";

const office = issuer("office");
const stranger = issuer("stranger");
const KEYS = { keys: [office.jwk], accept: [""] };

test("the camera outlives a cut download, scans a code once and alone, and a restart forgets nothing", async (t) => {
  const site = await serve(t, KEYS);
  const [first, link] = [office.picture("seat 8"), office.picture("seat 9", "--url", site.url)];
  const pair = [office.picture("left"), office.picture("right")];
  const film = await makeFilm(await visit(t, "about:blank"), [[[first], 3], [[link], 3], [pair, 3]]);

  const decoder = "zxing/zxing_reader.wasm";
  site.files[decoder] = readFileSync(join(SITE, decoder)).subarray(0, 500_000);
  const { context, page, profile } = await launchPhone(t, { film });
  const requests = [];
  context.on("request", (request) => requests.push(request.url()));
  await page.goto(site.url);
  await shows(page, "#camera-hint", "did not load");
  await shows(page, "#readiness", "needs the network");
  delete site.files[decoder];

  const admissions = page.locator('#recent [data-kind="admit"] bdi');
  await admissions.nth(1).waitFor();
  await shows(page, "#camera-hint", "one code at a time");
  await screenshot(page, "camera");
  await page.locator('#recent [data-kind="duplicate"]').nth(1).waitFor(); // So the pair has come and gone.
  assert.deepEqual((await admissions.allTextContents()).sort(), ["seat 8", "seat 9"]);
  assert.deepEqual(requests.filter((url) => !url.startsWith(site.url)), []);
  assert.deepEqual(site.requests.filter((line) => !line.startsWith("GET /gate/")), []);

  await page.reload();
  await shows(page, "#readiness", "works offline");
  await context.close();
  await site.stop();
  const restarted = await launchPhone(t, { film, profile });
  await restarted.page.goto(site.url);
  assert.match(await verdict(restarted.page), /^Already scanned \| First scanned \d+ \w+ ago, at .*\d:\d\d.* \| seat/);
});

test("a photo of two codes uses neither", async (t) => {
  const page = await visit(t, (await serve(t, KEYS)).url);
  const sheet = await page.context().newPage();
  const image = (seat) => `<img width=170 src="data:image/png;base64,${readFileSync(office.picture(seat), "base64")}">`;
  await sheet.setContent(image("left") + image("right"));
  await shows(page, "#readiness", "1 key");
  await page.locator("#photo").setInputFiles({ name: "sheet.png", mimeType: "image/png", buffer: await sheet.screenshot() });
  assert.match(await verdict(page), /^Cannot check \| .*more than one code/);
  await shows(page, "#count", "(0)");
});

test("scans in a row each keep their verdict, and only the last has the screen", async (t) => {
  const page = await visit(t, (await serve(t, { ...KEYS, max_bits: 48 })).url);
  const deep = office.ticket("deep", "--bits", 48);
  await page.evaluate(noteVerdicts);
  await enter(page, deep, deep, "junk", office.ticket("second"), stranger.ticket("forged"));
  const words = (await rows(page, 4)).map((row) => row.replace(/(?<=Not valid).*/, ""));
  assert.deepEqual(words, ["1 Admit deep", "2 Not valid", "3 Admit second", "4 Not valid"]);
  assert.deepEqual(await page.evaluate(() => window.seen), ["invalid "]);
  assert.match(await verdict(page), /48 dropped bits/);
  await screenshot(page, "queue");
});

test("a long search leaves the page alive, can be cancelled, and gives way; Admit does not linger", async (t) => {
  const page = await visit(t, (await serve(t, { ...KEYS, max_bits: 64 })).url);
  await shows(page, "#readiness", "1 key");
  await enter(page, stranger.ticket("forged"));
  await tap(page, /^Cancel$/);
  assert.match(await verdict(page), /^Cannot check \| .*stopped/);

  await page.clock.install();
  await enter(page, stranger.ticket("forged again"), office.ticket("next in line"));
  await page.clock.fastForward(4000);
  assert.match(await verdict(page), /^Admit \| next in line/);
  await page.clock.fastForward(6000);
  await page.locator("#verdict").waitFor({ state: "hidden" });
  await page.locator("#recent summary", { hasText: "Checking" }).click();
  await tap(page, "Cancel this check");
  assert.match((await rows(page, 3))[1], /^2 Cannot check/);
});

test("a scanner that types is heard wherever the focus is, and presses nothing", async (t) => {
  const site = await serve(t, KEYS);
  const page = await visit(t, site.url);
  await shows(page, "#readiness", "1 key");
  let choosers = 0;
  page.on("filechooser", () => choosers++);

  // The keys carry their own times, so that a busy machine adds no pause.
  const devtools = await page.context().newCDPSession(page);
  let timestamp = 0;
  async function type(text, pause = 1) {
    timestamp = Math.max(timestamp + pause, Date.now() / 1000);
    const events = [...text].flatMap((character) => {
      const [key, windowsVirtualKeyCode] = { "\r": ["Enter", 13], "\t": ["Tab", 9], " ": [" ", 32] }[character] ?? [character];
      const stroke = { key, windowsVirtualKeyCode, timestamp: (timestamp += 0.001) };
      return [{ type: "keyDown", text: character, ...stroke }, { type: "keyUp", ...stroke }];
    });
    await Promise.all(events.map((event) => devtools.send("Input.dispatchKeyEvent", event)));
  }
  let count = 0;
  async function admits(how, ticket = office.ticket(how), end = "\r") {
    await type(ticket + end);
    assert.equal((await rows(page, ++count)).at(-1), `${count} Admit ${how}`);
    await page.keyboard.press("Escape");
  }

  await tap(page, "List");
  await admits("with the list open");
  await tap(page, "List");
  await page.locator("#gate-name").fill("north");
  await page.locator("#gate-name").press("Enter");
  await admits("in the gate's name");
  await tap(page, "List");
  assert.equal(await page.locator("#gate-name").inputValue(), "north");
  await tap(page, "Clear");
  await admits("on a question, with two Enters", undefined, "\r\r");
  await type("7");
  await admits("after a stray key");
  await page.locator("#code").fill("x");
  await admits("after a stray key in the field");
  await admits("with Tab", undefined, "\t");
  await admits("with no Enter", undefined, "");

  let [seat, spaced] = [0, ""];
  while (!spaced.startsWith(" ")) spaced = office.ticket(`seat ${++seat}`, "--encoding", "base45"); // As one in 45 does.
  await page.locator("#take-photo").focus();
  await admits(`seat ${seat}`, spaced);
  await shows(page, "#count", `(${count})`);

  // A space on one button, right after a code that began with a space on another.
  await page.locator("#take-photo").focus();
  await page.evaluate(() => {
    const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    [" ", "7", "Enter"].forEach(press);
    document.querySelector("#open-list").focus();
    press(" ");
  });
  await page.locator("#list[open]").waitFor();
  assert.equal(choosers, 0);

  const paste = (text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  };
  for (const [words, text] of [
    ["Admit base10", `\u00a0 \n${office.ticket("base10")}\r\n`],
    ["Admit base45", `\t   ${office.ticket("base45", "--encoding", "base45")} `],
    [`Already scanned seat ${seat}`, `\n   ${spaced}`],
    ["Admit query", `${office.ticket("query", "--url", site.url)}?utm_source=mail`],
    ["Admit stop", `${office.ticket("stop", "--url", site.url)}.`],
  ]) {
    await page.evaluate(paste, text);
    assert.equal((await rows(page, ++count)).at(-1), `${count} ${words}`);
  }
});
