// The service worker: after one visit the game plays offline. `duelkit web` puts `VERSION` and `FILES` above this.
// Every file but the page has its content's hash in its address, so only the page can be out of date.

/** @type {any} */
const worker = self;
const prefix = `duelkit ${worker.registration.scope} `;
const store = prefix + worker.VERSION;
const page = worker.registration.scope;
const PATIENCE = 4000; // ms to wait for a newer page, on a poor connection

async function install() {
  const cache = await caches.open(store);
  /** @param {string} file */
  const keep = async (file) => {
    const known = await caches.match(file); // an older export's, if it has not changed
    return known ? cache.put(file, known) : cache.add(file);
  };
  const fresh = await fetch("index.html", { cache: "no-cache" });
  if (!fresh.ok) throw new Error("the page did not arrive");
  // Made anew, since a response that was redirected cannot answer a navigation.
  await Promise.all([...worker.FILES.map(keep), cache.put(page, new Response(await fresh.blob(), fresh))]);
  await worker.skipWaiting();
}

async function activate() {
  const stale = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== store);
  await Promise.all(stale.map((name) => caches.delete(name)));
  await worker.clients.claim();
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
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(page)) event.respondWith(answer(event.request));
});
