/**
 * The service worker's part for encrypted editions: the GM's, and handouts. site/editions/encryption.py has the format.
 *
 * Only keys and encrypted files are stored. A file is decrypted each time that it is asked for.
 */
// biome-ignore lint/correctness/noUnusedVariables: the build puts service-worker.js after this file
const editions = (() => {
  const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
  const { scope } = worker.registration;
  const CACHE = `roller-editions:${scope}`;
  const KEYS = `${scope}?keys`;
  const NONCE_BYTES = 12;
  const DAMAGED =
    "This page is damaged or could not be fetched, so it is not shown. Check your connection, and reload.";

  /** @type {Promise<Edition[]> | undefined} */
  let opened;
  /** @type {Promise<unknown>} Orders run one at a time, so that a slow update cannot undo a lock. */
  let lastChange = Promise.resolve();

  const urlOf = (/** @type {string} */ name) => `${scope}assets/encrypted/${name}`;
  const bytesOf = (/** @type {string} */ text) => new TextEncoder().encode(text);

  /**
   * Derives an edition's cipher and its manifest's name from the key in a link.
   * @param {string} key
   */
  async function derive(key) {
    const raw = Uint8Array.from(atob(key.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
    const secret = await crypto.subtle.importKey("raw", raw, "HKDF", false, ["deriveKey", "deriveBits"]);
    const hkdf = (/** @type {string} */ info) => ({
      name: "HKDF",
      hash: "SHA-256",
      salt: bytesOf(""),
      info: bytesOf(info),
    });
    const aes = { name: "AES-GCM", length: 256 };
    const cipher = await crypto.subtle.deriveKey(hkdf("roller files"), secret, aes, false, ["decrypt"]);
    const name = new Uint8Array(await crypto.subtle.deriveBits(hkdf("roller manifest"), secret, 128));
    return { cipher, manifestName: Array.from(name, (byte) => byte.toString(16).padStart(2, "0")).join("") };
  }

  /**
   * Decrypts a file. Throws if it is damaged.
   * @param {CryptoKey} cipher
   * @param {string} name
   * @param {Response} file
   */
  async function decrypt(cipher, name, file) {
    const bytes = await file.arrayBuffer();
    const gcm = { name: "AES-GCM", iv: bytes.slice(0, NONCE_BYTES), additionalData: bytesOf(name) };
    const gzipped = await crypto.subtle.decrypt(gcm, cipher, bytes.slice(NONCE_BYTES));
    return new Response(new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  }

  /**
   * Opens an edition, from the saved copy of its manifest or from the site. Returns nothing if that is not there.
   * @param {StoredKey} stored
   * @param {"saved" | "site"} from
   * @returns {Promise<(Edition & {file: Response}) | undefined>}
   */
  async function openEdition({ key, isPaused }, from) {
    const { cipher, manifestName } = await derive(key);
    const url = urlOf(manifestName);
    const file = await (from === "saved" ? caches.match(url, { cacheName: CACHE }) : fetch(url, { cache: "no-store" }));
    if (!file || file.status === 404) return undefined;
    const manifest = JSON.parse(new TextDecoder().decode(await decrypt(cipher, manifestName, file.clone())));
    return { key, isPaused, cipher, manifestName, manifest, file };
  }

  /** Returns the editions that this device has. */
  function storedEditions() {
    opened ??= (async () => {
      /** @type {StoredKey[]} */
      const keys = (await (await caches.match(KEYS, { cacheName: CACHE }))?.json()) ?? [];
      const found = await Promise.all(keys.map((stored) => openEdition(stored, "saved").catch(() => undefined)));
      return found.filter((edition) => edition !== undefined);
    })().catch(() => []);
    return opened;
  }

  /**
   * Makes these the device's editions, and deletes every file that none of them needs.
   * @param {(Edition & {file?: Response})[]} wanted One that was just opened has its manifest's `file`.
   */
  async function store(wanted) {
    if (wanted.length) {
      const cache = await caches.open(CACHE);
      const needed = new Set([KEYS]);
      for (const { manifestName, manifest, file } of wanted) {
        if (file && !file.bodyUsed) await cache.put(urlOf(manifestName), file);
        for (const [name] of [[manifestName], ...Object.values(manifest.files)]) needed.add(urlOf(name));
      }
      await cache.put(KEYS, new Response(JSON.stringify(wanted.map(({ key, isPaused }) => ({ key, isPaused })))));
      for (const request of await cache.keys()) if (!needed.has(request.url)) await cache.delete(request);
      opened = Promise.resolve(wanted);
    } else {
      opened = Promise.resolve([]); // first, or a download that ends meanwhile would make the cache again
      await caches.delete(CACHE);
    }
  }

  /** @type {Map<string, Promise<ArrayBuffer>>} By name. A page may ask for a file while it is being saved. */
  const readsInProgress = new Map();

  /**
   * Returns one file's content, and saves the file if it had to be fetched. Throws if it is missing or damaged.
   * @param {Edition} edition
   * @param {string} name
   */
  function read(edition, name) {
    const content = readsInProgress.get(name) ?? readOrFetch(edition, name).finally(() => readsInProgress.delete(name));
    readsInProgress.set(name, content);
    return content;
  }

  /**
   * Decrypts the saved copy of a file, or else fetches and saves it.
   * @param {Edition} edition
   * @param {string} name
   */
  async function readOrFetch(edition, name) {
    const saved = await caches.match(urlOf(name), { cacheName: CACHE });
    const content = saved && (await decrypt(edition.cipher, name, saved).catch(() => undefined));
    if (content) return content;
    const file = await fetch(urlOf(name), { cache: "no-store" });
    const fetched = await decrypt(edition.cipher, name, file.clone());
    if ((await storedEditions()).some(({ key }) => key === edition.key))
      await (await caches.open(CACHE)).put(urlOf(name), file);
    return fetched;
  }

  /** @type {Promise<unknown>} */
  let lastSave = Promise.resolve();

  /**
   * Saves the files that are needed offline. It waits for an earlier call, so that no file is fetched twice.
   * @param {boolean} everything Whether to save the large ones too.
   */
  function save(everything) {
    const saveRest = () => saveMissing(everything);
    lastSave = lastSave.then(saveRest, saveRest);
    return lastSave;
  }

  /** @param {boolean} everything */
  async function saveMissing(everything) {
    for (const edition of await storedEditions()) {
      const saved = new Set((await (await caches.open(CACHE)).keys()).map((request) => request.url));
      const missing = Object.values(edition.manifest.files).filter(([name, , isLarge]) => {
        return (everything || !isLarge) && !saved.has(urlOf(name));
      });
      const saveSome = async () => {
        for (let next = missing.pop(); next; next = missing.pop()) {
          if ((await storedEditions()).some(({ key }) => key === edition.key)) await read(edition, next[0]);
        }
      };
      await Promise.all(Array.from({ length: 6 }, saveSome));
    }
  }

  /**
   * Looks for newer manifests. A handout's is always taken, and one that has left the site is kept.
   * @param {boolean} takesGmUpdate
   * @returns {Promise<EditionStatus>}
   */
  async function update(takesGmUpdate) {
    /** @type {EditionStatus} */
    let status = "ok";
    const current = await storedEditions();
    /** @type {Edition[]} */
    const wanted = [];
    for (const edition of current) {
      const newer = await openEdition(edition, "site").catch(() => edition);
      const isChanged = newer && JSON.stringify(newer.manifest) !== JSON.stringify(edition.manifest);
      if (edition.manifest.kind === "handout") {
        wanted.push(isChanged ? newer : edition);
      } else if (!newer && (await fetch(worker.location.href, { cache: "no-store" })).ok) {
        status = "outdated"; // the site is still here, so its key has changed
      } else {
        if (isChanged) status = "changed";
        wanted.push(isChanged && takesGmUpdate ? newer : edition);
      }
    }
    // Every page load checks, and storing goes through the whole cache.
    if (current.some((edition, at) => edition !== wanted[at])) await store(wanted);
    return status;
  }

  /**
   * Carries out an order from a page.
   * @param {EditionOrder} order
   * @returns {Promise<EditionStatus>}
   */
  async function runOrder({ action, key = "", kind }) {
    if (action === "check" || action === "update") return update(action === "update");
    const current = await storedEditions();
    const handouts = current.filter(({ manifest }) => manifest.kind === "handout");
    if (action === "open") {
      const edition = await openEdition({ key }, "site").catch(
        (error) => current.find((each) => each.key === key) ?? Promise.reject(error),
      );
      if (!edition || edition.manifest.kind !== kind) return "outdated";
      const others = (kind === "gm" ? handouts : current).filter((each) => each.key !== key);
      await store([...others, edition]);
    } else if (action === "lock") {
      await store([]);
    } else if (action !== "list") {
      await store(current.map((edition) => ({ ...edition, isPaused: action === "pause" })));
    }
    return "ok";
  }

  /**
   * Carries out an order once the earlier ones are done, and says what the device then has.
   * @param {EditionOrder} order
   * @returns {Promise<EditionReply>}
   */
  async function queueOrder(order) {
    const done = lastChange.then(() => runOrder(order)).catch(() => /** @type {const} */ ("failed"));
    lastChange = done;
    const status = await done;
    const current = await storedEditions();
    const gm = current.find(({ manifest }) => manifest.kind === "gm");
    const handouts = current
      .filter((edition) => edition !== gm)
      .map(({ manifest: { title, home } }) => ({ title, home }));
    return { status, gm: gm && (gm.isPaused ? "paused" : "open"), handouts };
  }

  /**
   * Answers a request from an edition, or returns nothing if the public site should answer it.
   * @param {string} path
   * @param {Request} request
   * @param {boolean} isPublic Whether the public site is known to have this path, which then goes before a handout.
   * @param {boolean} mayUpdate Whether to look for a newer manifest if the file cannot be read.
   * @returns {Promise<Response | undefined>}
   */
  async function respond(path, request, isPublic, mayUpdate = true) {
    const usable = (await storedEditions()).filter(({ manifest, isPaused }) =>
      manifest.kind === "gm" ? !isPaused : !isPublic,
    );
    usable.sort((a, b) => a.manifest.kind.localeCompare(b.manifest.kind)); // the GM's goes first
    const having = (/** @type {string} */ wanted) =>
      usable.find(({ manifest }) => Object.hasOwn(manifest.files, wanted));
    const edition = having(path);
    if (!edition) return having(`${path}/index.html`) && Response.redirect(request.url.replace(/\?|#|$/, "/$&"));
    const [name, type] = edition.manifest.files[path];
    try {
      return uncachedResponse(await read(edition, name), type, request.headers.get("range"));
    } catch {
      // A newer publication has other files.
      if (mayUpdate) {
        await queueOrder({ action: "update" });
        return respond(path, request, isPublic, false);
      }
      return new Response(DAMAGED, { status: 502, headers: { "Content-Type": "text/plain; charset=utf-8" } });
    }
  }

  /**
   * Wraps content in a response that no cache keeps. Sound and video are asked for in ranges.
   * @param {ArrayBuffer} content
   * @param {string} type
   * @param {string | null} range
   */
  function uncachedResponse(content, type, range) {
    const headers = { "Content-Type": type, "Cache-Control": "no-store" };
    const [, first, last] = /^bytes=(\d+)-(\d*)$/.exec(range ?? "") ?? [];
    if (!first) return new Response(content, { headers });
    const part = content.slice(Number(first), last ? Number(last) + 1 : undefined);
    const covered = `bytes ${first}-${Number(first) + part.byteLength - 1}/${content.byteLength}`;
    return new Response(part, { status: 206, headers: { ...headers, "Content-Range": covered } });
  }

  return { storedEditions, queueOrder, respond, save };
})();
