/**
 * Keeps one deployment of the whole site for use offline.
 *
 * Files are stored under their hashes, in a cache named for this site's path. So an update fetches only what changed,
 * waits beside the running version without disturbing it, and never touches another rulebook on the same host.
 */
(() => {
  const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
  const { scope } = worker.registration;
  const CACHE = `roller:${scope}`;
  const AT_ONCE = 6;
  /** In the cache while a newer deployment could not be saved, and the reader has asked for it all the same. */
  const OUTDATED = `${scope}?outdated`;
  const NAMED_BY_HASH = /^assets\/(roller|pyodide|games)\/[0-9a-f]{12}\//;

  /** @type {Map<string, string>} The build fills in each path and its SHA-256. */
  const files = new Map(JSON.parse("FILES"));
  /** @type {Promise<boolean> | undefined} */
  let outdated;

  /** @param {string} path */
  const urlOf = (path) =>
    scope +
    path
      .split("/")
      .map(encodeURIComponent)
      .join("/")
      .replace(/(^|\/)index\.html$/, "$1");

  /**
   * Only under its very address does the browser keep a script's compiled code, and worker.js find the runtime.
   * @param {string} path
   */
  const keyOf = (path) =>
    new URL(urlOf(path) + (NAMED_BY_HASH.test(path) ? "" : `?sha256=${encodeURIComponent(files.get(path) ?? "")}`))
      .href;

  /** Fetches whatever is missing. The integrity check keeps out a file from any other deployment. */
  async function save() {
    const cache = await caches.open(CACHE);
    const saved = new Set((await cache.keys()).map((request) => request.url));
    const missing = [...files.keys()].filter((path) => !saved.has(keyOf(path)));
    const saveSome = async () => {
      for (let path = missing.pop(); path; path = missing.pop()) {
        const [url, integrity] = [urlOf(path), `sha256-${files.get(path)}`];
        // The browser's own cache spares a second download of the runtime, but may hold an older page.
        const response = await fetch(url, { integrity }).catch(() => fetch(url, { integrity, cache: "reload" }));
        await cache.put(keyOf(path), response);
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, saveSome));
  }

  async function takeOver() {
    outdated = Promise.resolve(false); // the mark in the cache was about the last deployment
    await worker.clients.claim();
    const cache = await caches.open(CACHE);
    const wanted = new Set([...files.keys()].map(keyOf));
    for (const request of await cache.keys()) if (!wanted.has(request.url)) await cache.delete(request);
  }

  /**
   * @param {string} path
   * @returns {Promise<Response | undefined>}
   */
  const saved = (path) => caches.match(keyOf(path), { cacheName: CACHE, ignoreVary: true }).catch(() => undefined);

  function isOutdated() {
    outdated ??= caches.match(OUTDATED, { cacheName: CACHE }).then(Boolean, () => false);
    return outdated;
  }

  /** A cache too full even for the mark leaves it to this worker's memory. */
  async function markOutdated() {
    outdated = Promise.resolve(true);
    await (await caches.open(CACHE)).put(OUTDATED, new Response()).catch(() => undefined);
  }

  /**
   * An outdated copy is never thrown away: it answers whenever the network does not.
   * @param {string} path
   * @param {Request} request
   */
  async function answer(path, request) {
    const copy = saved(path);
    if (!NAMED_BY_HASH.test(path) && (await isOutdated())) {
      const fresh = await fetchWhole(request).catch(() => undefined);
      if (fresh) return fresh;
    }
    return (await copy) ?? fetch(request);
  }

  /** @param {Request} request */
  async function fetchWhole(request) {
    const response = await fetch(request, { cache: "no-cache" });
    await response.clone().arrayBuffer();
    return response.ok ? response : undefined;
  }

  /** @returns {Promise<"ready" | "outdated" | "failed">} */
  async function condition() {
    if (await isOutdated()) return "outdated";
    return save().then(
      () => "ready",
      () => "failed",
    );
  }

  /**
   * A page asks for dozens of modules. A browser that has routes takes them from the cache without waking this worker.
   * @param {ExtendableEvent & {addRoutes?: (routes: object[]) => Promise<void>}} install
   */
  async function routeToCache(install) {
    const folders = new Set([...files.keys()].flatMap((path) => NAMED_BY_HASH.exec(path)?.[0] ?? []));
    const routes = [...folders].map((folder) => ({
      condition: { urlPattern: { baseURL: scope, pathname: `${folder}*`, search: "" } },
      source: { cacheName: CACHE },
    }));
    await install.addRoutes?.(routes);
  }

  worker.addEventListener("install", (event) => {
    event.waitUntil(routeToCache(event).catch(console.warn));
    event.waitUntil(save());
  });
  worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));

  worker.addEventListener("message", (event) => {
    /** @param {unknown} answer */
    const reply = (answer) => event.ports[0].postMessage(answer);
    if (event.data === "take-over") event.waitUntil(worker.skipWaiting());
    if (event.data === "read-online") event.waitUntil(markOutdated().then(reply, reply));
    if (event.data === "is-everything-saved") event.waitUntil(condition().then(reply));
  });

  worker.addEventListener("fetch", (event) => {
    const { request } = event;
    const url = new URL(request.url);
    const address = url.origin + url.pathname;
    if (request.method !== "GET" || !address.startsWith(scope) || url.search === "?new-address") return;
    const path = decodeURIComponent(address.slice(scope.length)).replace(/(^|\/)$/, "$1index.html");
    if (files.has(path)) {
      event.respondWith(answer(path, request));
    } else if (files.has(`${path}/index.html`)) {
      event.respondWith(Response.redirect(`${address}/${url.search}`));
    } else if (request.mode === "navigate") {
      event.respondWith(fetch(request).catch(async () => (await saved("404.html")) ?? Response.error()));
    }
  });
})();
