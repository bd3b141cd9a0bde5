/**
 * Keeps one deployment of the site for use offline. A large file is kept once it is opened, or asked for.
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

  /** @type {[string, string, number?][]} The build fills in each path, its SHA-256, and the size of one kept on demand. */
  const listed = JSON.parse("FILES");
  const files = new Map(listed.map(([path, hash]) => [path, hash]));
  const onDemand = new Map(listed.flatMap(([path, , size]) => (size === undefined ? [] : [[path, size]])));
  const essentials = [...files.keys()].filter((path) => !onDemand.has(path));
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

  /** @param {Iterable<string>} paths */
  async function unsaved(paths) {
    const saved = new Set((await (await caches.open(CACHE)).keys()).map((request) => request.url));
    return [...paths].filter((path) => !saved.has(keyOf(path)));
  }

  /**
   * Fetches whatever is missing. The integrity check keeps out a file from any other deployment.
   * @param {Iterable<string>} paths
   */
  async function save(paths) {
    const cache = await caches.open(CACHE);
    const missing = await unsaved(paths);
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

  /** @type {Map<string, Promise<void>>} A file that is being read in parts is asked for many times at once. */
  const keeping = new Map();

  /** The live table's scripts are of use only together. @param {string} path */
  const withItsLike = (path) =>
    onDemand.get(path) === 0 ? [...onDemand.keys()].filter((each) => onDemand.get(each) === 0) : [path];

  /** Saves a file that has been opened, and tells the pages, whose foot counts what is left. @param {string} path */
  async function keep(path) {
    if (keeping.has(path) || (await saved(path))) return;
    if (!keeping.has(path)) keeping.set(path, save(withItsLike(path)));
    await keeping.get(path)?.finally(() => keeping.delete(path));
    if (onDemand.get(path)) for (const page of await worker.clients.matchAll()) page.postMessage("saved-more");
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
    // A player of sound or video asks for parts, which only the network can give.
    if (request.headers.has("range")) return fetch(request).catch(async () => (await copy) ?? Response.error());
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

  /** With the sizes of the large files that are not saved. @param {boolean} everything Whether to save those too. */
  async function condition(everything) {
    if (await isOutdated()) return { state: "outdated", left: [] };
    try {
      await save(essentials);
      if (everything) await save(onDemand.keys()).catch(console.warn);
      return { state: "ready", left: (await unsaved(onDemand.keys())).flatMap((path) => onDemand.get(path) || []) };
    } catch {
      return { state: "failed", left: [] };
    }
  }

  /**
   * A page asks for dozens of modules. A browser that has routes takes them from the cache without waking this worker.
   * @param {ExtendableEvent & {addRoutes?: (routes: object[]) => Promise<void>}} install
   */
  async function routeToCache(install) {
    const folders = new Set([...files.keys()].flatMap((path) => NAMED_BY_HASH.exec(path)?.[0] ?? []));
    const under = (/** @type {string} */ path) => ({
      urlPattern: { baseURL: scope, pathname: `${path}*`, search: "" },
    });
    await install.addRoutes?.([
      { condition: under("assets/roller/*/live-table/"), source: "fetch-event" }, // which keeps them once they are used
      ...[...folders].map((folder) => ({ condition: under(folder), source: { cacheName: CACHE } })),
    ]);
  }

  worker.addEventListener("install", (event) => {
    event.waitUntil(routeToCache(event).catch(console.warn));
    event.waitUntil(save(essentials));
  });
  worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));

  worker.addEventListener("message", (event) => {
    /** @param {unknown} answer */
    const reply = (answer) => event.ports[0].postMessage(answer);
    if (event.data === "take-over") event.waitUntil(worker.skipWaiting());
    if (event.data === "read-online") event.waitUntil(markOutdated().then(reply, reply));
    if (event.data === "what-is-saved") event.waitUntil(condition(false).then(reply));
    if (event.data === "save-everything") event.waitUntil(condition(true).then(reply));
  });

  worker.addEventListener("fetch", (event) => {
    const { request } = event;
    const url = new URL(request.url);
    const address = url.origin + url.pathname;
    if (request.method !== "GET" || !address.startsWith(scope) || url.search === "?new-address") return;
    const path = decodeURIComponent(address.slice(scope.length)).replace(/(^|\/)$/, "$1index.html");
    if (files.has(path)) {
      const response = answer(path, request);
      event.respondWith(response);
      if (onDemand.has(path)) event.waitUntil(response.then(() => keep(path)).catch(() => undefined));
    } else if (files.has(`${path}/index.html`)) {
      event.respondWith(Response.redirect(`${address}/${url.search}`));
    } else if (request.mode === "navigate") {
      event.respondWith(fetch(request).catch(async () => (await saved("404.html")) ?? Response.error()));
    }
  });
})();
