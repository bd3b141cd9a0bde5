/** Takes the service worker's place under `mkdocs serve`, or when `offline` is off, and removes what it saved. */
(() => {
  const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

  async function retire() {
    await caches.delete(`roller:${worker.registration.scope}`);
    await worker.registration.unregister();
    for (const client of await worker.clients.matchAll({ type: "window" })) {
      const [url] = client.url.split("#");
      await (await fetch(url, { cache: "reload" })).blob(); // the HTTP cache may still hold the saved page
      client.navigate(url);
    }
  }

  worker.addEventListener("install", () => worker.skipWaiting());
  worker.addEventListener("activate", (event) => event.waitUntil(retire()));
})();
