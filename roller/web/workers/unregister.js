/** Replaces the service worker of a site with no offline copy and no encrypted edition, and deletes what it saved. */
(() => {
  const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

  async function unregister() {
    for (const name of ["roller", "roller-editions"]) await caches.delete(`${name}:${worker.registration.scope}`);
    await worker.registration.unregister();
    for (const client of await worker.clients.matchAll({ type: "window" })) client.navigate(client.url.split("#")[0]);
  }

  worker.addEventListener("install", () => worker.skipWaiting());
  worker.addEventListener("activate", (event) => event.waitUntil(unregister()));
})();
