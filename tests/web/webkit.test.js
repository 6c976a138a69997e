// The page in WebKit, Safari's engine, as WebKitGTK has it. This is a slow test, and no iPhone.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { shareGate } from "./hosts.js";
import { PATIENCE_MS, issuer, scratch } from "./support.js";

const isInstalled = spawnSync("sh", ["-c", "command -v WebKitWebDriver && command -v xvfb-run"]).status === 0;
const skip =
  (!process.env.EDHS_SLOW_TESTS && "it is slow: set EDHS_SLOW_TESTS=1") ||
  (!isInstalled && "it needs Debian's webkit2gtk-driver, xvfb and xauth");

/** Tries `attempt` until it throws no more. */
async function eventually(attempt) {
  for (const end = Date.now() + PATIENCE_MS; ; await sleep(200)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

/** Starts the browser, and gives a function that sends it WebDriver's commands. */
async function launch(t) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  probe.close();
  const env = { ...process.env, HOME: scratch, WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  const driver = spawn("xvfb-run", ["-a", "WebKitWebDriver", `--port=${port}`], { detached: true, stdio: "ignore", env });
  t.after(() => process.kill(-driver.pid));

  async function send(path, body) {
    const response = await fetch(`http://127.0.0.1:${port}/${path}`, body && { method: "POST", body: JSON.stringify(body) });
    const { value } = await response.json();
    assert(response.ok, JSON.stringify(value));
    return value;
  }
  await eventually(() => send("status"));
  const { sessionId } = await send("session", { capabilities: {} });
  return (command, body) => send(`session/${sessionId}/${command}`, body);
}

test("in WebKit, a phone shares, checks by itself, reads a photo, and shows a guest's ticket", { skip }, async (t) => {
  const office = issuer("office");
  const gate = await shareGate(t, "-p", "office.pub", "--accept", "gala;");
  const send = await launch(t);
  const script = "return document.querySelector(arguments[0]).innerText";
  const shows = (selector, words) =>
    eventually(async () => assert.match(await send("execute/sync", { script, args: [selector] }), words));
  function type(text) {
    const actions = [...`${text}\ue007`].flatMap((value) => [{ type: "keyDown", value }, { type: "keyUp", value }]);
    return send("actions", { actions: [{ type: "key", id: "scanner", actions }] });
  }

  await send("url", { url: `${gate.link}&gate=north` });
  await shows("#sharing", /Shared, as north/);
  await shows("#readiness", /1 key/);
  await type(office.ticket("gala;1"));
  await shows("#recent", /^1\s+Admit\s+gala;1/);

  await shows("#readiness", /works offline/);
  await gate.stop();
  await send("refresh", {});
  await shows("#readiness", /1 key/);
  await type(office.ticket("gala;1", "--bits", 16));
  await shows("#verdict-text", /Already scanned.*Only this phone/s);
  await type(issuer("stranger").ticket("gala;2"));
  await shows("#verdict-text", /Not valid/);
  const [photo] = Object.values(await send("element", { using: "css selector", value: "#photo" }));
  await send(`element/${photo}/value`, { text: office.picture("gala;2") });
  await shows("#verdict-text", /Admit.*gala;2.*Only this phone/s);
  await gate.start();
  await eventually(async () => assert.equal((await gate.ask("admitted")).length, 2));

  await send("url", { url: office.ticket("gala;3", "--url", gate.url) });
  await shows("#verdict-text", /Genuine ticket.*gala;3/s);
});
