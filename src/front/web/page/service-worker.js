// Keeps the site on the device. The build fills in the values below, so any change to a file changes this one too,
// and browsers then fetch the new site whole. keys.json is not among the files: key-store.js looks after it.

const VERSION = "@VERSION@";

// Each is a name. WebAssembly has a comma and its digest too, so that a cut download or a maintenance page is never kept.
const FILES = "@FILES@".split(" ").map((file) => file.split(","));

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PREFIX = `edhs site ${worker.registration.scope} `;
const CACHE = PREFIX + VERSION;

async function saveSite() {
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES.map(([name, integrity]) => new Request(name, { cache: "no-cache", integrity })));
}

async function isSaved() {
  return (await (await caches.open(CACHE)).keys()).length === FILES.length;
}

async function dropOlderSites() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const { origin, pathname } = new URL(request.url);
  const saved = await caches.match(origin + pathname.replace(/\/$/, "/index.html"), { cacheName: CACHE });
  // Some servers redirect index.html to its folder, and browsers refuse a page that was saved by way of a redirect.
  return saved?.redirected ? new Response(saved.body, saved) : (saved ?? fetch(request));
}

/**
 * Tells a page the truth at once, and then mends it if it can.
 * @param {MessagePort} port
 */
async function report(port) {
  const saved = await isSaved().catch(() => false);
  port.postMessage(saved);
  if (!saved) await saveSite().catch(() => {}); // The page asks again.
}

const URLS = new Set(["./", ...FILES.map(([name]) => name)].map((name) => new URL(name, worker.location.href).href));

worker.addEventListener("install", (event) => event.waitUntil(saveSite().then(() => worker.skipWaiting())));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlderSites()));
worker.addEventListener("message", (event) => event.waitUntil(report(event.ports[0])));
worker.addEventListener("fetch", (event) => {
  if (URLS.has(event.request.url.replace(/[?#].*/, ""))) event.respondWith(answer(event.request));
});
