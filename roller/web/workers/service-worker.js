/**
 * Keeps one deployment of the site for use offline. A large file is kept once it is opened, or asked for.
 *
 * Files are stored under their hashes, in a cache named for this site's path. So an update fetches only what changed,
 * waits beside the running version without disturbing it, and never touches another rulebook on the same host.
 *
 * The build puts editions.js before this file. An encrypted edition answers first, wherever it has the file.
 */
(() => {
  const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
  const { scope } = worker.registration;
  const CACHE = `roller:${scope}`;
  const PARALLEL_DOWNLOADS = 6;
  /** A cache key that is set while the reader has asked for a newer deployment that could not be saved. */
  const OUTDATED_MARKER = `${scope}?outdated`;
  const NAMED_BY_HASH = /^assets\/(roller|pyodide|games)\/[0-9a-f]{12}\//;

  /** @type {[string, string, number?][]} The build fills in each path, its SHA-256, and the size of one kept on demand. */
  const listed = JSON.parse("FILES");
  const files = new Map(listed.map(([path, hash]) => [path, hash]));
  const onDemand = new Map(listed.flatMap(([path, , size]) => (size === undefined ? [] : [[path, size]])));
  const essentials = [...files.keys()].filter((path) => !onDemand.has(path));
  /** @type {Promise<boolean> | undefined} */
  let outdated;

  /**
   * Returns the URL of a file.
   * @param {string} path
   */
  const urlOf = (path) =>
    scope +
    path
      .split("/")
      .map(encodeURIComponent)
      .join("/")
      .replace(/(^|\/)index\.html$/, "$1");

  /**
   * Returns a file's cache key.
   * A file with a hash in its path uses its plain URL: only then does the browser cache compiled code, and worker.js
   * find the runtime.
   * @param {string} path
   */
  const cacheKey = (path) =>
    new URL(urlOf(path) + (NAMED_BY_HASH.test(path) ? "" : `?sha256=${encodeURIComponent(files.get(path) ?? "")}`))
      .href;

  /**
   * Returns the paths that are not in the cache.
   * @param {Iterable<string>} paths
   */
  async function missingFromCache(paths) {
    const cachedUrls = new Set((await (await caches.open(CACHE)).keys()).map((request) => request.url));
    return [...paths].filter((path) => !cachedUrls.has(cacheKey(path)));
  }

  /**
   * Fetches whatever is missing. The integrity check keeps out a file from any other deployment.
   * @param {Iterable<string>} paths
   */
  async function save(paths) {
    const cache = await caches.open(CACHE);
    const missing = await missingFromCache(paths);
    const saveSome = async () => {
      for (let path = missing.pop(); path; path = missing.pop()) {
        const [url, integrity] = [urlOf(path), `sha256-${files.get(path)}`];
        // The browser's own cache spares a second download of the runtime, but may hold an older page.
        const response = await fetch(url, { integrity }).catch(() => fetch(url, { integrity, cache: "reload" }));
        await cache.put(cacheKey(path), response);
      }
    };
    await Promise.all(Array.from({ length: PARALLEL_DOWNLOADS }, saveSome));
  }

  /** @type {Map<string, Promise<void>>} A file that is being read in parts is asked for many times at once. */
  const savesInProgress = new Map();

  /**
   * Returns the files to save along with this one. The scripts of one folder, such as live-table/, work only together.
   * @param {string} path
   */
  function savedTogether(path) {
    const folder = onDemand.get(path) === 0 && /^assets\/roller\/\w+\/[\w-]+\//.exec(path)?.[0];
    return folder ? [...onDemand.keys()].filter((each) => each.startsWith(folder)) : [path];
  }

  /**
   * Saves an on-demand file that has been opened, and tells the pages so that their status lines update.
   * @param {string} path
   */
  async function saveOpenedFile(path) {
    if (savesInProgress.has(path) || (await fromCache(path))) return;
    if (!savesInProgress.has(path)) savesInProgress.set(path, save(savedTogether(path)));
    await savesInProgress.get(path)?.finally(() => savesInProgress.delete(path));
    if (onDemand.get(path)) for (const page of await worker.clients.matchAll()) page.postMessage("saved-more");
  }

  async function activate() {
    outdated = Promise.resolve(false); // the mark in the cache was about the last deployment
    await worker.clients.claim();
    const cache = await caches.open(CACHE);
    const wanted = new Set([...files.keys()].map(cacheKey));
    for (const request of await cache.keys()) if (!wanted.has(request.url)) await cache.delete(request);
    await editions.queueOrder({ action: "update" });
  }

  /**
   * Returns the saved copy of a file.
   * @param {string} path
   * @returns {Promise<Response | undefined>}
   */
  const fromCache = (path) =>
    caches.match(cacheKey(path), { cacheName: CACHE, ignoreVary: true }).catch(() => undefined);

  function isOutdated() {
    outdated ??= caches.match(OUTDATED_MARKER, { cacheName: CACHE }).then(Boolean, () => false);
    return outdated;
  }

  /** Records that the copy is outdated. If the cache is too full for the marker, only this worker remembers. */
  async function markOutdated() {
    outdated = Promise.resolve(true);
    await (await caches.open(CACHE)).put(OUTDATED_MARKER, new Response()).catch(() => undefined);
  }

  /**
   * Answers a request for a listed file. An outdated copy is used only when the network fails.
   * @param {string} path
   * @param {Request} request
   */
  async function respond(path, request) {
    const copy = fromCache(path);
    // Audio and video are requested in ranges, which only the network can serve.
    if (request.headers.has("range")) return revalidate(request).catch(async () => (await copy) ?? Response.error());
    if (NAMED_BY_HASH.test(path)) return (await copy) ?? fetch(request);
    if (await isOutdated()) {
      const fresh = await fetchCurrentVersion(path, request).catch(() => undefined);
      if (fresh) return fresh;
    }
    return (await copy) ?? fetchUnsaved(request);
  }

  /**
   * Fetches a file that has no saved copy. Offline, a navigation gets the site's 404 page.
   * @param {Request} request
   */
  function fetchUnsaved(request) {
    if (request.mode !== "navigate") return revalidate(request);
    return revalidate(request).catch(async () => (await fromCache("404.html")) ?? Response.error());
  }

  /**
   * Fetches from the server. The browser's HTTP cache may hold, for ten minutes, a file that has since left the site.
   * @param {Request} request
   */
  function revalidate(request) {
    const skipsCache = request.cache === "no-store" || request.cache === "reload";
    return skipsCache ? fetch(request) : fetch(request, { cache: "no-cache" });
  }

  /**
   * Fetches a file of a newer deployment. Returns nothing, or throws, when the saved copy should answer instead.
   * @param {string} path
   * @param {Request} request
   */
  async function fetchCurrentVersion(path, request) {
    const response = await revalidate(request);
    await response.clone().arrayBuffer(); // a download that is cut off throws here
    if (response.ok) return response;
    if (![404, 410].includes(response.status)) return undefined;
    // If the whole site has gone, the saved copy is all that the reader has. Otherwise this file was taken off it.
    const site = await fetch(worker.location.href, { cache: "no-store" });
    if (!site.ok) return undefined;
    await (await caches.open(CACHE)).delete(cacheKey(path), { ignoreVary: true });
    return response;
  }

  /**
   * Saves the device's encrypted editions, and the scripts that they need.
   * @param {boolean} everything Whether to save their large files too.
   */
  async function saveEditions(everything) {
    if (!files.size || !(await editions.storedEditions()).length) return;
    await save([...onDemand.keys()].filter((path) => onDemand.get(path) === 0));
    await editions.save(everything);
  }

  /**
   * Saves what is missing, and returns the state and the sizes of the large files that are not saved.
   * @param {boolean} everything Whether to save those too.
   */
  async function offlineStatus(everything) {
    if (await isOutdated()) return { state: "outdated", left: [] };
    try {
      await save(essentials);
      await saveEditions(everything);
      if (everything) await save(onDemand.keys()).catch(console.warn);
      return {
        state: "ready",
        left: (await missingFromCache(onDemand.keys())).flatMap((path) => onDemand.get(path) || []),
      };
    } catch {
      return { state: "failed", left: [] };
    }
  }

  /**
   * Adds static routes for the files that have a hash in their paths.
   * A page asks for dozens of modules. A browser that has routes takes them from the cache without waking this worker.
   * @param {ExtendableEvent & {addRoutes?: (routes: object[]) => Promise<void>}} install
   */
  async function routeToCache(install) {
    const folders = new Set([...files.keys()].flatMap((path) => NAMED_BY_HASH.exec(path)?.[0] ?? []));
    const under = (/** @type {string} */ path) => ({
      urlPattern: { baseURL: scope, pathname: `${path}*`, search: "" },
    });
    await install.addRoutes?.([
      // This worker keeps these once they are used.
      ...["live-table", "editions"].map((name) => ({
        condition: under(`assets/roller/*/${name}/`),
        source: "fetch-event",
      })),
      ...[...folders].map((folder) => ({ condition: under(folder), source: { cacheName: CACHE } })),
    ]);
  }

  worker.addEventListener("install", (event) => {
    event.waitUntil(routeToCache(event).catch(console.warn));
    event.waitUntil(files.size ? save(essentials) : worker.skipWaiting());
  });
  worker.addEventListener("activate", (event) => event.waitUntil(activate()));

  /**
   * Carries out a page's order about encrypted editions, and then saves what they need offline.
   * @param {EditionOrder} order
   * @param {(answer: EditionReply) => void} reply
   */
  async function handleEditionOrder(order, reply) {
    const before = await editions.storedEditions();
    reply(await editions.queueOrder(order));
    if ((await editions.storedEditions()) !== before) await saveEditions(false).catch(console.warn);
  }

  // Pages of other releases send these messages and read the replies, so neither may be renamed.
  worker.addEventListener("message", (event) => {
    /** @param {unknown} answer */
    const reply = (answer) => event.ports[0].postMessage(answer);
    if (event.data?.action) event.waitUntil(handleEditionOrder(event.data, reply));
    if (event.data === "take-over") event.waitUntil(worker.skipWaiting());
    if (event.data === "read-online") event.waitUntil(markOutdated().then(reply, reply));
    if (event.data === "what-is-saved") event.waitUntil(offlineStatus(false).then(reply));
    if (event.data === "save-everything") event.waitUntil(offlineStatus(true).then(reply));
  });

  worker.addEventListener("fetch", (event) => {
    const { request } = event;
    const url = new URL(request.url);
    const address = url.origin + url.pathname;
    if (request.method !== "GET" || !address.startsWith(scope) || url.search === "?new-address") return;
    const path = decodeURIComponent(address.slice(scope.length)).replace(/(^|\/)$/, "$1index.html");
    const fromEdition = editions.respond(path, request, files.has(path));
    event.respondWith(fromEdition.then((response) => response ?? respondInPublic(path, event)));
  });

  /**
   * Answers a request from the public site.
   * @param {string} path
   * @param {FetchEvent} event
   */
  function respondInPublic(path, event) {
    const { request } = event;
    if (files.has(path)) {
      const response = respond(path, request);
      if (onDemand.has(path)) event.waitUntil(response.then(() => saveOpenedFile(path)).catch(() => undefined));
      return response;
    }
    const { origin, pathname, search } = new URL(request.url);
    return files.has(`${path}/index.html`)
      ? Response.redirect(`${origin}${pathname}/${search}`)
      : fetchUnsaved(request);
  }
})();
