// The service worker: after one visit the game plays offline. `duelkit web` puts `PAGE` and `FILES` above this.
// Every file but the page has its content's hash in its address, so only the page can be out of date.
// All of a game's workers share one cache, so an older one serves a newer export. None calls `skipWaiting`: Chromium
// can put that off for minutes, and then take over in the middle of a load.

/** @type {any} */
const worker = self;
const page = worker.registration.scope;
const store = `duelkit ${page}`;
const PATIENCE = 4000; // ms to wait for a newer page, on a poor connection

/** In this order, so that the cache holds a whole game wherever it is cut short. */
async function install() {
  const cache = await caches.open(store);
  /** @type {string[]} */
  const files = worker.FILES.map((/** @type {string} */ file) => new URL(file, page).href);
  await Promise.all(files.map(async (file) => (await cache.match(file)) ?? cache.add(file)));
  await cache.put(page, new Response(worker.PAGE, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
  const stale = (await cache.keys()).filter(({ url }) => url !== page && !files.includes(url));
  await Promise.all(stale.map((file) => cache.delete(file)));
}

/** @param {Request} request */
async function answer(request) {
  const cache = await caches.open(store);
  const { origin, pathname } = new URL(request.url);
  if (![page, `${page}index.html`].includes(origin + pathname)) return (await cache.match(request)) ?? fetch(request);
  const fresh = await fetch(request, { cache: "no-cache", signal: AbortSignal.timeout(PATIENCE) }).catch(() => null);
  return fresh && (fresh.ok || fresh.type === "opaqueredirect") ? fresh : ((await cache.match(page)) ?? fetch(request));
}

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(install()));
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(page)) event.respondWith(answer(event.request));
});
