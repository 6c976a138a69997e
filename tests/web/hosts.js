// Where the page comes from: a host of plain files, or edhs-gate behind a proxy that can fail.

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { dirname, extname, join } from "node:path";
import { createInterface } from "node:readline";

import { SITE, TOOL, jsonLines, scratch } from "./support.js";

/** As plain a server as may be: it knows no type for WebAssembly. */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/** The site is in a folder. `answer` is given the path within it. */
async function listen(t, answer) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}${request.headers.referer ?? ""}`);
    answer(request.url.replace(/^\/gate\//, ""), request, response);
  });
  const start = (port) => new Promise((resolve) => server.listen(port, "127.0.0.1", resolve));
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  await start(0);
  const { port } = server.address();
  t.after(stop);
  return { url: `http://127.0.0.1:${port}/gate/`, requests, stop, start: () => start(port) };
}

/** `files` stands in for those of the site: each is its content, or a status. */
export async function serve(t, keySet) {
  const files = { "keys.json": JSON.stringify(keySet) };
  const host = await listen(t, (path, _, response) => {
    const name = path.replace(/\?.*/, "") || "index.html";
    if (typeof files[name] === "number") return response.writeHead(files[name]).end();
    try {
      const body = files[name] ?? readFileSync(join(SITE, name));
      response.writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  return { ...host, files };
}

/**
 * The real edhs-gate, with a new database. `network.fate(request)` may give a request's fate: "hangs" before it
 * arrives, or "unanswered" after.
 */
export async function shareGate(t, ...flags) {
  const database = join(scratch, `${randomUUID()}.db`);
  const args = ["--seen", database, "--create", "--listen", "127.0.0.1:0", "--site", SITE, ...flags];
  const gate = spawn(join(dirname(TOOL), "edhs-gate"), args, { cwd: scratch });
  t.after(() => gate.kill());
  let log = "";
  gate.stderr.on("data", (text) => (log += text));
  const failure = once(gate, "close").then(() => Promise.reject(new Error(`edhs-gate ended: ${log}`)));
  const [first] = await Promise.race([once(createInterface(gate.stdout), "line"), failure]);
  const { origin, hash } = new URL(first);
  const token = hash.replace("#steward=", "");

  const network = { fate: () => {} };
  const proxy = await listen(t, (path, request, response) => {
    const fate = network.fate(`${request.method} ${path}`);
    if (fate === "hangs") return;
    if (fate === "unknown") return void response.writeHead(404).end();
    const onward = forward(`${origin}/${path}`, { method: request.method, headers: request.headers }, (answer) => {
      if (fate === "unanswered") answer.resume();
      else answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    });
    request.pipe(onward).on("error", () => response.destroy());
  });
  async function ask(path, body) {
    const headers = { Authorization: `Bearer ${token}` };
    return jsonLines(await (await fetch(`${origin}/${path}`, { headers, body, method: body ? "POST" : "GET" })).text());
  }
  return { ...proxy, link: proxy.url + hash, token, database, network, ask };
}
