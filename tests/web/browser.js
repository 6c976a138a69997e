// A steward's phone: Chromium, with a fake camera if it is given pictures.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

import { PATIENCE_MS, scratch } from "./support.js";

const CHROMIUM = process.env.CHROMIUM ?? String(execFileSync("sh", ["-c", "command -v chromium"])).trim();

export const PHONE = { viewport: { width: 360, height: 720 }, isMobile: true, hasTouch: true, reducedMotion: "reduce" };

const launchOptions = (...args) => ({
  executablePath: CHROMIUM,
  args: ["--disable-gpu", "--disable-quic", "--use-fake-device-for-media-stream", ...args],
});

/** By default a page is asked at each frame, which keeps it drawing. */
const POLLING = { polling: 50 };

let launching;
after(async () => (await launching)?.close());

/** Runs in the page. A busy machine may miss the second that a server is given, so it waits longer unless `hurry` says. */
function stretchTimeouts(least) {
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  AbortSignal.timeout = (milliseconds) => timeout(sessionStorage.hurries === "true" ? milliseconds : least);
}

export const hurry = (page, hurries = true) => page.evaluate((value) => (sessionStorage.hurries = value), hurries);

/** Opens `url` on a new phone, which has no camera. The test fails if the page throws. */
export async function visit(t, url, device = PHONE) {
  const browser = await (launching ??= chromium.launch(launchOptions("--deny-permission-prompts")));
  const context = await browser.newContext(device);
  context.setDefaultTimeout(PATIENCE_MS);
  await context.addInitScript(stretchTimeouts, PATIENCE_MS);
  const errors = [];
  context.on("weberror", (error) => errors.push(error.error()));
  t.after(() => context.close().then(() => assert.deepEqual(errors, [])));
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

export const shows = (page, selector, text) => page.locator(selector, { hasText: text }).waitFor();

export const tap = (page, name) => page.getByRole("button", { name }).first().click();

/** With EDHS_SCREENSHOTS=FOLDER, the tests leave a picture of each screen there. */
export async function screenshot(page, name) {
  const folder = process.env.EDHS_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), animations: "disabled" });
}

/** The words of the verdict, once there is one. */
export async function verdict(page) {
  const words = () => document.querySelector('#verdict[data-kind]:not([data-kind="checking"]) #verdict-text')?.innerText;
  return (await (await page.waitForFunction(words, null, POLLING)).jsonValue()).replace(/\n+/g, " | ");
}

/** The rows of recent scans, the oldest first, once there are `count` and each has its verdict. */
export async function rows(page, count) {
  const answered = (least) => {
    const all = [...document.querySelectorAll("#recent summary")].map((row) => row.innerText.replace(/\s+/g, " "));
    return all.length >= least && !all.some((row) => row.includes("Checking")) && all.reverse();
  };
  return (await page.waitForFunction(answered, count, POLLING)).jsonValue();
}

/** Enters the codes in one go, so that each after the first finds the one before it unanswered. */
export async function enter(page, ...codes) {
  await page.locator('body[data-role="steward"]').waitFor();
  await page.evaluate((texts) => {
    for (const text of texts) {
      document.querySelector("#code").value = text;
      document.querySelector("#entry").requestSubmit();
    }
  }, codes);
}

export const scan = (page, code) => enter(page, code).then(() => verdict(page));

/** Runs in the page, and lists each verdict that fills the screen in `window.seen`. */
export function noteVerdicts() {
  window.seen = [];
  new MutationObserver(() => {
    const { kind = "checking" } = document.querySelector("#verdict")?.dataset ?? {};
    const words = `${kind} ${document.querySelector("#verdict-message")?.textContent}`;
    if (kind !== "checking" && words !== window.seen.at(-1)) window.seen.push(words);
  }).observe(document, { attributeFilter: ["data-kind"], subtree: true });
}

/** Makes the page fetch keys.json, and ask whether it is saved, as it does by itself a few times a minute. */
export const nudge = (page) => page.evaluate(() => dispatchEvent(new Event("online")));

/** A browser whose storage outlasts it, in `profile`. */
export async function launchPhone(t, { profile = mkdtempSync(join(scratch, "profile-")), film }) {
  const camera = film ? ["--use-fake-ui-for-media-stream", `--use-file-for-fake-video-capture=${film}`] : [];
  const context = await chromium.launchPersistentContext(profile, { ...launchOptions(...camera), ...PHONE });
  context.setDefaultTimeout(PATIENCE_MS);
  t.after(() => context.close());
  return { context, page: context.pages()[0], profile };
}

/** Writes a film for the fake camera, of scenes [PNGs, seconds]: dim pictures on a grey ground. */
export async function makeFilm(page, scenes) {
  const [width, height, rate] = [640, 480, 2];
  const brightness = async ([pngs, w, h]) => {
    const context = new OffscreenCanvas(w, h).getContext("2d");
    context.fillStyle = "#555";
    context.fillRect(0, 0, w, h);
    const side = pngs.length > 1 ? 260 : 340;
    for (const [i, png] of pngs.entries()) {
      context.setTransform(new DOMMatrix().translate((w * (i + 0.5)) / pngs.length, h / 2).rotate(12));
      context.drawImage(await createImageBitmap(new Blob([Uint8Array.from(png)])), -side / 2, -side / 2, side, side);
    }
    const green = context.getImageData(0, 0, w, h).data.filter((_, i) => i % 4 === 1);
    return Array.from(green, (level) => String.fromCharCode(30 + level / 3)).join("");
  };
  const parts = [Buffer.from(`YUV4MPEG2 W${width} H${height} F${rate}:1 Ip A1:1 C420jpeg\n`)];
  for (const [pngs, seconds] of scenes) {
    const luma = await page.evaluate(brightness, [pngs.map((png) => [...readFileSync(png)]), width, height]);
    const frame = Buffer.concat([Buffer.from(`FRAME\n${luma}`, "latin1"), Buffer.alloc((width * height) / 2, 128)]);
    parts.push(...Array(seconds * rate).fill(frame));
  }
  const path = join(mkdtempSync(join(scratch, "film-")), "film.y4m");
  writeFileSync(path, Buffer.concat(parts));
  return path;
}
