// A venue's web server, and a steward's phone: Chromium, with a fake camera if it is given pictures.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";

import { SITE, scratch } from "./support.js";

const CHROMIUM = process.env.CHROMIUM ?? String(execFileSync("sh", ["-c", "command -v chromium"])).trim();

/** As plain a server as may be: it knows no type for WebAssembly, and the site is in a folder. */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/** For a machine that is busy with other work. */
export const PATIENCE_MS = 120_000;

export const PHONE = { viewport: { width: 360, height: 720 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };

/** `files` stands in for those of the site, and null for one that is missing. */
export async function serve(t, keySet) {
  const files = { "keys.json": keySet && JSON.stringify(keySet) };
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    const name = request.url.replace(/^\/gate\/|\?.*/g, "") || "index.html";
    try {
      const body = name in files ? Buffer.from(files[name]) : readFileSync(join(SITE, name));
      response.writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  const start = (port) => new Promise((resolve) => server.listen(port, "127.0.0.1", resolve));
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  await start(0);
  const { port } = server.address();
  t.after(stop);
  return { url: `http://127.0.0.1:${port}/gate/`, files, requests, stop, start: () => start(port) };
}

export const launchOptions = (...args) => ({
  executablePath: CHROMIUM,
  args: ["--disable-gpu", "--disable-quic", "--use-fake-device-for-media-stream", ...args],
});

/** A browser whose storage outlasts it, in `profile`. */
export async function launchPhone(t, { profile = mkdtempSync(join(scratch, "profile-")), film }) {
  const camera = film ? ["--use-fake-ui-for-media-stream", `--use-file-for-fake-video-capture=${film}`] : [];
  const context = await chromium.launchPersistentContext(profile, { ...launchOptions(...camera), ...PHONE });
  context.setDefaultTimeout(PATIENCE_MS);
  t.after(() => context.close());
  return { context, page: context.pages()[0], profile };
}

/** Writes a film for the fake camera, of scenes [PNG or null, seconds]: dim pictures on a grey ground. */
export async function makeFilm(page, scenes) {
  const [width, height, rate] = [640, 480, 2];
  const brightness = async ([png, w, h]) => {
    const context = new OffscreenCanvas(w, h).getContext("2d");
    context.fillStyle = "#555";
    context.fillRect(0, 0, w, h);
    context.setTransform(new DOMMatrix().translate(w / 2, h / 2).rotate(12));
    if (png) context.drawImage(await createImageBitmap(new Blob([Uint8Array.from(png)])), -170, -170, 340, 340);
    const green = context.getImageData(0, 0, w, h).data.filter((_, i) => i % 4 === 1);
    return Array.from(green, (level) => String.fromCharCode(30 + level / 3)).join("");
  };
  const parts = [Buffer.from(`YUV4MPEG2 W${width} H${height} F${rate}:1 Ip A1:1 C420jpeg\n`)];
  for (const [png, seconds] of scenes) {
    const luma = await page.evaluate(brightness, [png && [...readFileSync(png)], width, height]);
    const frame = Buffer.concat([Buffer.from(`FRAME\n${luma}`, "latin1"), Buffer.alloc((width * height) / 2, 128)]);
    parts.push(...Array(seconds * rate).fill(frame));
  }
  const path = join(mkdtempSync(join(scratch, "film-")), "film.y4m");
  writeFileSync(path, Buffer.concat(parts));
  return path;
}
