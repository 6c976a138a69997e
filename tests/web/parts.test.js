// The parts of the page that need no browser.

import assert from "node:assert/strict";
import test from "node:test";
import { setImmediate as settle } from "node:timers/promises";

import { printable } from "../../src/front/web/page/display.js";
import { readingsOf } from "../../src/front/web/page/keyboard.js";
import { GIVE_WAY_MS, ScanQueue } from "../../src/front/web/page/scan-queue.js";
import { Sightings } from "../../src/front/web/page/sightings.js";

/** A queue whose searches end when the test says so. `screens` lists the verdicts that had the screen. */
function makeQueue() {
  const screens = new Set();
  const searches = [];
  const queue = new ScanQueue(() => {
    const { code, verdict } = queue.shown ?? {};
    if (verdict && verdict.kind !== "checking") screens.add(`${code} ${verdict.kind}`);
  });
  const search = (code) => (id, signal) =>
    new Promise((resolve, reject) => {
      searches.push({ code, id, resolve });
      signal.onabort = () => reject(signal.reason);
    });
  return {
    queue,
    screens,
    searches,
    add: (code, began) => queue.add(code, search(code), began),
    end: (kind) => settle(searches.at(-1).resolve({ kind })),
    rows: () => queue.recent.map(({ code, verdict }) => `${code} ${verdict.kind}`).reverse(),
  };
}

test("a scan that is overtaken keeps its verdict, and never takes the screen", async () => {
  const { add, end, rows, screens } = makeQueue();
  for (const code of "abc") add(code);
  for (const kind of ["admit", "duplicate", "invalid"]) await end(kind);
  assert.deepEqual(rows(), ["a admit", "b duplicate", "c invalid"]);
  assert.deepEqual([...screens], ["c invalid"]);
});

test("a verdict that comes while the next code arrives stays off the screen", async () => {
  const { queue, add, end, rows, screens } = makeQueue();
  add("a");
  queue.dismiss();
  await end("admit");
  assert.deepEqual([rows(), [...screens]], [["a admit"], []]);
});

test("a code that is read again before its verdict is one scan", async () => {
  const { queue, add, end, rows } = makeQueue();
  for (const code of "aba") add(code);
  const began = performance.now();
  await end("admit");
  add("a", began); // A scanner was still typing it.
  await end("invalid");
  assert.deepEqual([rows(), queue.shown.verdict.kind], [["a admit", "b invalid"], "admit"]);
  add("a");
  await end("duplicate");
  assert.equal(rows()[2], "a duplicate");
});

test("a long search gives way, and is taken up again under its id", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const pass = (milliseconds) => settle(t.mock.timers.tick(milliseconds));
  const { add, end, rows, screens, searches } = makeQueue();
  add("slow");
  await pass(10 * GIVE_WAY_MS);
  add("b");
  await pass(GIVE_WAY_MS - 1);
  assert.equal(searches.length, 1);
  await pass(1);
  await end("invalid");
  add("c");
  await pass(0);
  await end("duplicate");
  await end("admit");
  assert.deepEqual(searches.map(({ code }) => code), ["slow", "b", "slow", "c", "slow"]);
  assert.equal(searches[4].id, searches[0].id);
  assert.deepEqual(rows(), ["slow admit", "b invalid", "c duplicate"]);
  assert(!screens.has("slow admit"));
});

test("no scan is lost to a long line, or to being cancelled", async () => {
  const { queue, add, end, rows, searches } = makeQueue();
  for (let i = 0; i < 80; i++) add(`${i}`);
  queue.cancel(queue.recent.at(-2));
  queue.cancel(queue.recent.at(-1));
  await settle();
  for (let i = 2; i < 80; i++) await end("admit");
  assert.deepEqual(rows(), Array.from({ length: 80 }, (_, i) => `${i} ${i < 2 ? "problem" : "admit"}`));
  add("0");
  assert.equal(searches.at(-1).id, searches[0].id, "the server may have admitted it");
});

test("a code is one scan until it has left the view, and none while another is there", () => {
  /** A frame is the letters of its codes. */
  function scans(frames, step = 100) {
    const sightings = new Sightings();
    return frames.map((frame, i) => sightings.see([...frame], i * step).scan).join("");
  }
  const times = (count, ...frames) => Array(count).fill(frames).flat();
  assert.equal(scans(times(100, "a")), "a");
  assert.equal(scans(["a", ...times(15, ""), "a"]), "a", "blurred for a moment");
  assert.equal(scans(["a", "", "a"], 5000), "a", "on a phone that stalls");
  assert.equal(scans(["a", ...times(25, ""), "a"]), "aa");
  assert.equal(scans(times(30, "ab", "ba")), "", "two on one sheet");
  assert.equal(scans(times(30, "a", "b", "b")), "a", "two, of which each frame shows one");
  assert.equal(scans([...times(9, "ab"), ...times(9, "b")]), "b", "one is covered");
  assert.equal(scans(["a", ...times(9, "b")]), "ab", "one after the other");
});

test("a pause among a scanner's keys may end stray ones, or be a hiccup", () => {
  const code = "7".repeat(150);
  const readings = (...runs) => {
    let time = 0;
    return readingsOf(runs.flatMap((run) => [...run].map((key, i) => ({ key, time: (time += i === 0 ? 200 : 10) }))));
  };
  assert.deepEqual(readings(code), [code]);
  assert.deepEqual(readings(`x${code}`), [`x${code}`, code]);
  assert.deepEqual(readings("x", "1", code), [`x1${code}`, `1${code}`, code]);
  assert.deepEqual(readings(code.slice(0, 140), code.slice(140)), [code]);
});

test("what would be hidden in a text is escaped, and what spells names is not", () => {
  assert.equal(printable("\x1b\u00ad\u061c\u200b\u200f\u2028\u202e\u3164\ufeff\u{e0041}\r"),
    "\\u001b\\u00ad\\u061c\\u200b\\u200f\\u2028\\u202e\\u3164\\ufeff\\U000e0041\\u000d");
  const names = "Émile\tمی\u200cخواهم 👩\u200d🚀 ❤\ufe0f\r\n李\n";
  assert.equal(printable(names), names);
});
