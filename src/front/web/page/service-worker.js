// Keeps the site on the device. The build fills in the two values below, so any change to a file changes this one too,
// and browsers then fetch the new site whole. keys.json is not among the files: key-store.js looks after it.

const VERSION = "@VERSION@";
const FILES = "@FILES@".split(" ");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PREFIX = `edhs site ${worker.registration.scope} `;
const CACHE = PREFIX + VERSION;

async function saveSite() {
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES.map((file) => new Request(file, { cache: "no-cache" })));
  await worker.skipWaiting();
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

worker.addEventListener("install", (event) => event.waitUntil(saveSite()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlderSites()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
