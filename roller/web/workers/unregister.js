/** Replaces the service worker under `mkdocs serve`, or when `offline` is off, and deletes what it saved. */
(() => {
  const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

  async function unregister() {
    await caches.delete(`roller:${worker.registration.scope}`);
    await worker.registration.unregister();
    for (const client of await worker.clients.matchAll({ type: "window" })) client.navigate(client.url.split("#")[0]);
  }

  worker.addEventListener("install", () => worker.skipWaiting());
  worker.addEventListener("activate", (event) => event.waitUntil(unregister()));
})();
