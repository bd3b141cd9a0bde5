/** Runs Python. It loads Pyodide and `roller`, then passes JSON to `roller.browser.handle` and back. */

const { fetch: network } = self;
const DOWNLOAD_SHARE = 0.9; // of the progress bar; starting Python is the rest
const PROGRESS_STEP = 0.01;

/** @type {Partial<Record<string, ("sheets" | "workbench")[]>>} The archives that only some operations need. */
const LATER_ARCHIVES = {
  sheet: ["sheets"],
  screen: ["sheets"],
  offer: ["sheets"],
  change: ["sheets"],
  workbench: ["sheets", "workbench"],
  preview: ["sheets", "workbench"],
};

/** @typedef {{response: Promise<Response>, complete: Promise<void>}} PendingFile */

/** An error whose message is meant for the reader. */
class ReaderError extends Error {}

/** @type {(op: string, json: string) => Promise<string>} */
let handleRequest;

self.onmessage = ({ data }) => {
  postMessage({ received: true });
  handleRequest(data.op, data.json).then((reply) => postMessage({ reply }), fail);
};

// Its name says where everything is. A message would have to wait until the page had been laid out.
boot(JSON.parse(self.name)).then(() => postMessage({ ready: true }), fail);

/**
 * Reports a failure to the page.
 * @param {unknown} error
 */
function fail(error) {
  console.warn(error);
  postMessage({ failure: error instanceof ReaderError ? error.message : "The calculator stopped unexpectedly." });
}

/**
 * Downloads and starts Pyodide and `roller`.
 * @param {{root: string, runtime: Runtime, bypassCache?: boolean}} setup
 */
async function boot({ root, runtime, bypassCache = false }) {
  if (typeof WebAssembly !== "object") {
    throw new ReaderError("This browser has WebAssembly turned off, and the calculator needs it. Try another browser.");
  }
  // On a retry, this script's own query gets the engine past the HTTP cache as well.
  const imports = ["pyodide.mjs", "pyodide.asm.mjs"].map(
    (name) => import(root + runtime.engine + name + location.search),
  );
  const scripts = Promise.all(imports).catch(() => undefined);
  const needed = [runtime.wasm, runtime.library, runtime.roller, runtime.games];
  const onBytes = progressReporter(needed.reduce((sum, { size }) => sum + size, 0));
  /**
   * No download starts until every lookup is over, or one could fail while nothing is waiting for it.
   * @param {Download[]} files
   */
  const getFiles = async (...files) => {
    const copies = bypassCache ? [] : await Promise.all(files.map(({ path }) => savedCopy(root + path)));
    return files.map(({ path, size }, at) => {
      const copy = copies[at];
      if (!copy) return download(root + path, size, bypassCache, onBytes);
      onBytes(size);
      return { response: Promise.resolve(copy), complete: Promise.resolve() };
    });
  };
  const [wasm, library, roller, games] = await getFiles(...needed);
  const compiled = compile(wasm);
  const libraryZip = unpack(library);
  const [pyodide, rollerZip] = await Promise.all([
    loadEngine(root + runtime.engine, runtime.lock, scripts, compiled, libraryZip),
    unpack(roller),
    libraryZip,
    compiled,
    wasm.complete,
    games.complete,
  ]);

  pyodide.FS.writeFile("/roller.zip", new Uint8Array(rollerZip));
  pyodide.pyimport("sys").path.insert(0, "/roller.zip");
  const python = pyodide.pyimport("roller.browser.start");
  const handle = python.start(await (await games.response).text());
  const added = new Set();
  /** @param {"sheets" | "workbench"} name */
  const addArchive = async (name) => {
    const [archive] = await getFiles(runtime[name]);
    pyodide.FS.writeFile(`/${name}.zip`, new Uint8Array(await unpack(archive)));
    if (!added.has(name)) python.add_archive(`/${name}.zip`);
    added.add(name);
  };
  handleRequest = async (op, json) => {
    try {
      await Promise.all((LATER_ARCHIVES[op] ?? []).filter((name) => !added.has(name)).map(addArchive));
    } catch (error) {
      if (!(error instanceof ReaderError)) throw error;
      const advice = op === "workbench" ? "Then type again." : "Then reload the page.";
      return JSON.stringify({ errors: { "": `${error.message} ${advice}` } });
    }
    return handle(json);
  };
}

/**
 * Starts Pyodide from downloads that are already under way.
 * Left to itself, Pyodide downloads with no progress to show, ignores the offline copy, and hangs for ever on a
 * failure. So it is handed work that is already under way, and that we watch. No option takes a download that has
 * not finished, so the two functions with which it gets its library and its WebAssembly are ours until it has started.
 * @param {string} indexURL
 * @param {object} lockFileContents
 * @param {Promise<any[] | undefined>} scripts
 * @param {Promise<WebAssembly.Module>} compiled
 * @param {Promise<ArrayBuffer>} library
 * @returns {Promise<Pyodide>}
 */
async function loadEngine(indexURL, lockFileContents, scripts, compiled, library) {
  const imported = await scripts;
  if (!imported) throw new ReaderError("The calculator could not be downloaded. Check your connection.");
  const [{ loadPyodide }, { default: createPyodideModule }] = imported;
  const { instantiateStreaming } = WebAssembly;
  self.fetch = async (url) => new Response(String(url).endsWith(".zip") ? await library : null);
  return new Promise((resolve, reject) => {
    WebAssembly.instantiateStreaming = async (_, imports) => {
      const module = await compiled;
      const instance = WebAssembly.instantiate(module, imports);
      instance.catch(() => reject(cannotRunError()));
      return { module, instance: await instance };
    };
    loadPyodide({ indexURL, lockFileContents, createPyodideModule }).then(resolve, reject);
  }).finally(() => {
    self.fetch = network;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  });
}

function cannotRunError() {
  return new ReaderError("This browser could not run the calculator. Update it, or close some tabs.");
}

/**
 * Compiles the WebAssembly as it downloads.
 * @param {PendingFile} wasm
 */
function compile({ response, complete }) {
  return WebAssembly.compileStreaming(response).catch(async () => {
    await complete; // a download that was cut off is the better explanation
    throw cannotRunError();
  });
}

/**
 * Decompresses an archive.
 * An archive is gzipped as a whole, which is far smaller than a zip's own way and spares Python the work.
 * @param {PendingFile} archive
 */
async function unpack({ response, complete }) {
  await complete;
  return new Response((await response).body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/**
 * Returns a function that counts downloaded bytes and reports progress.
 * @param {number} expected
 * @returns {(bytes: number) => void}
 */
function progressReporter(expected) {
  let [received, reported] = [0, 0];
  return (bytes) => {
    received += bytes;
    if (received - reported < expected * PROGRESS_STEP) return;
    reported = received;
    postMessage({ progress: Math.min(received / expected, 1) * DOWNLOAD_SHARE });
  };
}

/**
 * Returns a file from the offline copy, if it is there.
 * The offline copy was checked as it was saved, and is read twice as fast from here as through the service worker.
 * @param {string} url
 */
async function savedCopy(url) {
  try {
    return await caches.match(url, { ignoreVary: true });
  } catch {
    return undefined; // storage is blocked, or the site has no HTTPS
  }
}

/**
 * Starts a download, counting its bytes and checking its size.
 * @param {string} url
 * @param {number} size
 * @param {boolean} bypassCache
 * @param {(bytes: number) => void} onBytes
 * @returns {PendingFile}
 */
function download(url, size, bypassCache, onBytes) {
  const response = network(url, { cache: bypassCache ? "reload" : "default" });
  const complete = response
    .then(async (arrived) => {
      if (!arrived.ok)
        throw new ReaderError(`Part of the calculator is missing from this site (error ${arrived.status}).`);
      const reader = /** @type {ReadableStream<Uint8Array>} */ (arrived.clone().body).getReader();
      let bytes = 0;
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        bytes += chunk.value.length;
        onBytes(chunk.value.length);
      }
      if (bytes !== size) throw new RangeError(`${url} has ${bytes} of ${size} bytes`);
    })
    .catch((error) => {
      throw error instanceof ReaderError
        ? error
        : new ReaderError("The calculator's download was cut off. Check your connection.");
    });
  return { response, complete };
}

export {};
