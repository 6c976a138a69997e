// Phones that share the real edhs-gate, over a network that fails.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import { hurry, scan, screenshot, shows, tap, verdict, visit } from "./browser.js";
import { shareGate } from "./hosts.js";
import { issuer } from "./support.js";

const office = issuer("office");
const start = (t) => shareGate(t, "-p", "office.pub", "--accept", "gala;");

const ALONE = /Only this phone was checked: the server did not answer/;

async function phone(t, gate, name) {
  const page = await visit(t, `${gate.link}&gate=${name}`);
  await shows(page, "#sharing", `Shared, as ${name}`);
  await shows(page, "#readiness", "works offline");
  return page;
}

const history = async (gate) => (await gate.ask("admitted?after=0")).map((line) => `${line.status} ${line.message} ${line.gate}`);

test("of two phones one admits a ticket; either can undo that, and both have the head count", async (t) => {
  const gate = await start(t);
  const [north, south] = [await phone(t, gate, "north"), await phone(t, gate, "south")];
  assert.equal(north.url(), gate.url);

  const [ada, emile] = [office.ticket("gala;C12;Ada Byron"), office.ticket("gala;C13;Émile Baudot")];
  const titles = (await Promise.all([north, south].map((page) => scan(page, ada)))).map((words) => words.split(" | ")[0]);
  assert.deepEqual(titles.sort(), ["Admit", "Already scanned"]);
  assert.equal(await scan(north, emile), "Admit | gala;C13;Émile Baudot | Signed by office.pub");
  await screenshot(north, "shared-admit");
  assert.match(await scan(south, office.ticket("fair;A1;Grace Hopper")), /^Refused/);
  await screenshot(south, "shared-refused");
  assert.match(await scan(south, emile), /^Already scanned \| First scanned .*, by north\./);
  await screenshot(south, "shared-duplicate");

  await tap(south, "Undo");
  await tap(south, "Really undo?");
  assert.match(await verdict(south), /^Undone \| .* \| Signed by office.pub$/);
  assert.match(await scan(south, emile), /^Admit/);
  assert.deepEqual((await history(gate)).slice(1).map((line) => line.split(" ")[0]), ["valid", "undone", "valid"]);

  await north.reload(); // The token outlasts the link.
  await shows(north, "#sharing", "Shared, as north");
  await tap(north, "List (2)");
  await shows(north, "#gates", /south: [12]/);
  assert(await north.locator("#clear").isHidden());
  assert.deepEqual(gate.requests.filter((line) => line.includes(gate.token)), []);
});

test("a lost answer is asked for again, and is no duplicate", async (t) => {
  const gate = await start(t);
  const page = await phone(t, gate, "north");
  let losses = 1;
  gate.network.fate = (request) => request === "POST scans" && losses-- > 0 && "unanswered";
  assert.equal(await scan(page, office.ticket("gala;1")), "Admit | gala;1 | Signed by office.pub");

  losses = Infinity;
  await hurry(page);
  assert.match(await scan(page, office.ticket("gala;2")), new RegExp(`^Admit .*${ALONE.source}`));
  await shows(page, "#sharing", /^Shared, as north$/);
  assert.deepEqual(await history(gate), ["valid gala;1 north", "valid gala;2 north"]);
});

test("a phone that is cut off checks by itself, sends that in later, and a second entry is reported", async (t) => {
  const gate = await start(t);
  const elsewhere = async (payload) => (await gate.ask("scans", JSON.stringify({ payload, gate: "south" })))[0].status;
  const [before, both, here, left] = ["before", "both", "here", "left"].map((name) => office.ticket(`gala;${name}`));
  for (const ticket of [before, left]) await elsewhere(ticket);
  const page = await phone(t, gate, "north");
  await shows(page, "#count", "(2)");

  await hurry(page);
  gate.network.fate = () => "hangs";
  assert.equal(await elsewhere(both), "valid");
  assert.match(await scan(page, before), new RegExp(`^Already scanned .*by south.*${ALONE.source}`));
  assert.match(await scan(page, both), new RegExp(`^Admit .*${ALONE.source}`));
  await screenshot(page, "alone");
  await gate.stop();
  await page.reload();
  assert.match(await scan(page, here), /^Admit/);
  assert.match(await scan(page, office.ticket("fair;1")), /^Refused/);
  await scan(page, left);
  await tap(page, "Undo");
  await tap(page, "Really undo?");
  assert.match(await verdict(page), /^Undone .*until the server answers/);
  await shows(page, "#sharing", "No answer from the server · 3 to send");

  gate.network.fate = () => {};
  await gate.start();
  await hurry(page, false);
  assert.match(await scan(page, here), /^Already scanned .*by north/);
  await tap(page, "Next");
  await shows(page, "#twice-notice", "1 ticket got in twice");
  await screenshot(page, "twice-notice");
  const expected = ["twice gala;both north", "valid gala;here north", "undone gala;left south"];
  assert.deepEqual((await history(gate)).slice(3), expected);
  await tap(page, "List (3)");
  await shows(page, "#twice", "gala;both");
  await screenshot(page, "list");

  const [download] = await Promise.all([page.waitForEvent("download"), tap(page, "Export")]);
  await gate.ask("admitted", readFileSync(await download.path()));
  assert.deepEqual((await history(gate)).slice(3), expected, "an export of what was sent changes nothing");
});

test("without the right token a phone says that it is alone, and no link takes a good token away", async (t) => {
  const gate = await start(t);
  const page = await visit(t, gate.url);
  assert.match(await scan(page, office.ticket("gala;1")), /^Admit .* Only this phone was checked\.$/);
  await page.goto(`${gate.url}#steward=wrong`);
  await shows(page, "#sharing", "does not know this phone's link");
  assert.match(await scan(page, office.ticket("gala;2")), /^Admit .* does not know its stewards' link/);
  assert.deepEqual(await history(gate), []);

  assert.match(await scan(page, `${gate.link}&gate=west`), /^Gate joined/);
  await shows(page, "#sharing", /^Shared, as west$/);
  assert.equal((await history(gate)).length, 2);
  assert.match(await scan(page, `${gate.url}#steward=forged`), /^Cannot check .*not taken/);
  await page.goto(`${gate.url}#steward=forged`);
  await shows(page, "#sharing", /^Shared, as west$/);
  assert.equal(await scan(page, office.ticket("gala;3")), "Admit | gala;3 | Signed by office.pub");
});

test("a phone that joins brings in no other event's list, and can still export it", async (t) => {
  const gate = await start(t);
  const page = await visit(t, gate.url);
  const admitAlone = (text) =>
    page.evaluate(async (text) => {
      const ledger = await import("./ledger.js");
      await ledger.admitAlone({ message: new TextEncoder().encode(text), signer: "office", time: Date.now(), gate: "west" });
    }, text);
  for (const text of ["fair;1", "gala;1", "fair;2"]) await admitAlone(text);
  await page.goto(`${gate.link}&gate=west`);
  await shows(page, "#sharing", /^Shared, as west$/);
  await shows(page, "#count", "(1)");
  assert.deepEqual(await history(gate), ["valid gala;1 west"]);

  // Once it has joined, what it admits counts, even if the rules have changed by the time that it is sent.
  await gate.ask("scans", JSON.stringify({ payload: office.ticket("gala;2") }));
  await shows(page, "#count", "(2)");
  await admitAlone("yesterday;1");
  await shows(page, "#count", "(3)");
  await shows(page, "#sharing", /^Shared, as west$/);
  assert.equal((await history(gate)).at(-1), "valid yesterday;1 west");

  await tap(page, "List (3)");
  const [download] = await Promise.all([page.waitForEvent("download"), tap(page, "Export")]);
  assert.match(readFileSync(await download.path(), "utf8"), /fair;1.*gala;1.*fair;2/s);
});

test("a proxy that answers 404 while the server is down takes no keys away", async (t) => {
  const gate = await start(t);
  const page = await phone(t, gate, "north");
  gate.network.fate = () => "unknown";
  await shows(page, "#sharing", "checks by itself");
  assert.match(await scan(page, office.ticket("gala;1")), /^Admit .*Only this phone was checked/);
  await page.reload();
  await shows(page, "#sharing", "checks by itself");
  assert.match(await scan(page, office.ticket("gala;2")), /^Admit .*Only this phone was checked/);
});
