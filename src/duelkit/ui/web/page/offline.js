// The service worker, which lets the game be played offline after one visit.
// `duelkit web` puts a line above this that sets `PAGE`, the page's HTML, and `FILES`, the paths of all that it loads.
//
// Every file but the page has a hash of its content in its path, so only the page can be out of date.
// All versions of a game's worker share one cache, so an older one can serve a newer export. None calls `skipWaiting`:
// Chromium can put that off for minutes, and then take over in the middle of a load.

// TypeScript is given the types of a window, so those of a service worker are outlined here.
/**
 * @typedef {object} WorkerEvent
 * @property {Request} request
 * @property {(work: Promise<unknown>) => void} waitUntil
 * @property {(response: Promise<Response>) => void} respondWith
 *
 * @typedef {object} WorkerScope
 * @property {string} PAGE
 * @property {string[]} FILES
 * @property {{ scope: string }} registration
 * @property {{ claim(): Promise<void> }} clients
 * @property {(type: string, listener: (event: WorkerEvent) => void) => void} addEventListener
 */

const worker = /** @type {WorkerScope} */ (/** @type {unknown} */ (self));
const PAGE_URL = worker.registration.scope;
const CACHE_NAME = `duelkit ${PAGE_URL}`;
const PAGE_TIMEOUT_MS = 4000; // how long to wait for a newer page on a poor connection

/**
 * Caches this export's files, then its page, and then drops the files of older exports. In that order, the cache holds
 * a whole game wherever this is cut short.
 */
async function cacheGame() {
  const cache = await caches.open(CACHE_NAME);
  const fileUrls = worker.FILES.map((path) => new URL(path, PAGE_URL).href);
  await Promise.all(fileUrls.map((url) => addIfMissing(cache, url)));
  await cache.put(PAGE_URL, new Response(worker.PAGE, { headers: { "Content-Type": "text/html; charset=utf-8" } }));

  const cached = await cache.keys();
  const stale = cached.filter(({ url }) => url !== PAGE_URL && !fileUrls.includes(url));
  await Promise.all(stale.map((request) => cache.delete(request)));
}

/**
 * Downloads a file into the cache, unless an earlier export has put it there.
 * @param {Cache} cache
 * @param {string} url
 */
async function addIfMissing(cache, url) {
  if (!(await cache.match(url))) await cache.add(url);
}

/**
 * Returns whether a request is for the page itself, with whatever query.
 * @param {Request} request
 */
function isForPage(request) {
  const { origin, pathname } = new URL(request.url);
  return [PAGE_URL, `${PAGE_URL}index.html`].includes(origin + pathname);
}

/**
 * Returns the server's own copy of the page, or null if it does not give one in time.
 * @param {Request} request
 */
async function fetchFreshPage(request) {
  try {
    const response = await fetch(request, { cache: "no-cache", signal: AbortSignal.timeout(PAGE_TIMEOUT_MS) });
    const isRedirect = response.type === "opaqueredirect";
    return response.ok || isRedirect ? response : null;
  } catch {
    return null;
  }
}

/**
 * Answers a request. The page comes from the network if it can, and any other file from the cache if it can.
 * @param {Request} request
 */
async function respondTo(request) {
  const cache = await caches.open(CACHE_NAME);
  if (!isForPage(request)) return (await cache.match(request)) ?? fetch(request);
  const freshPage = await fetchFreshPage(request);
  if (freshPage) return freshPage;
  return (await cache.match(PAGE_URL)) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(cacheGame()));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method === "GET" && request.url.startsWith(PAGE_URL)) event.respondWith(respondTo(request));
});
