/** Runs Python. It loads Pyodide and `roller`, then passes JSON to `roller.browser.handle` and back. */

const { fetch: network } = self;
const DOWNLOAD_SHARE = 0.9; // of the progress bar; starting Python is the rest
const PROGRESS_STEP = 0.01;
const START = `import gc, functools, made_code, roller.browser.calculators
from roller.declared.games import games_from_json
gc.freeze()
gc.enable()
lambda games: functools.partial(roller.browser.handle, games=games_from_json(games))`;

/** @typedef {{response: Promise<Response>, complete: Promise<void>}} Arrival */

/** An error whose message is meant for the reader. */
class Trouble extends Error {}

/** @type {(op: string, json: string) => Promise<string>} */
let answer;

self.onmessage = ({ data }) => {
  postMessage({ taken: true });
  answer(data.op, data.json).then((reply) => postMessage({ reply }), fail);
};

// Its name says where everything is. A message would have to wait until the page had been laid out.
boot(JSON.parse(self.name)).then(() => postMessage({ ready: true }), fail);

/** @param {unknown} error */
function fail(error) {
  console.warn(error);
  postMessage({ failure: error instanceof Trouble ? error.message : "The calculator stopped unexpectedly." });
}

/** @param {{root: string, runtime: Runtime, afresh?: boolean}} setup */
async function boot({ root, runtime, afresh = false }) {
  if (typeof WebAssembly !== "object") {
    throw new Trouble("This browser has WebAssembly turned off, and the calculator needs it. Try another browser.");
  }
  const needed = [runtime.wasm, runtime.library, runtime.roller, runtime.games];
  const onBytes = progressTowards(needed.reduce((sum, { size }) => sum + size, 0));
  /**
   * No download starts until every lookup is over, or one could fail while nothing is waiting for it.
   * @param {Download[]} files
   */
  const get = async (...files) => {
    const copies = afresh ? [] : await Promise.all(files.map(({ path }) => savedCopy(root + path)));
    return files.map(({ path, size }, at) => {
      const copy = copies[at];
      if (!copy) return download(root + path, size, afresh, onBytes);
      onBytes(size);
      return { response: Promise.resolve(copy), complete: Promise.resolve() };
    });
  };
  const [wasm, library, roller, games] = await get(...needed);
  const [pyodide, rollerZip] = await Promise.all([
    loadEngine(root, runtime, compile(wasm), unpack(library)),
    unpack(roller),
    wasm.complete,
    games.complete,
  ]);

  /**
   * @param {string} path
   * @param {ArrayBuffer} zip
   */
  const install = (path, zip) => {
    pyodide.FS.writeFile(path, new Uint8Array(zip));
    pyodide.runPython(`import sys; sys.path.insert(0, "${path}")`);
  };
  install("/roller.zip", rollerZip);
  const handlerFor = /** @type {(games: string) => (json: string) => string} */ (pyodide.runPython(START));
  const handle = handlerFor(await (await games.response).text());
  let hasWorkbench = false;
  answer = async (op, json) => {
    if (op === "workbench" && !hasWorkbench) {
      try {
        const [workbench] = await get(runtime.workbench);
        install("/workbench.zip", await unpack(workbench));
        pyodide.runPython('import roller; roller.__path__.append("/workbench.zip/roller")');
      } catch (error) {
        if (!(error instanceof Trouble)) throw error;
        return JSON.stringify({ errors: { block: `${error.message} Then type again.` } });
      }
      hasWorkbench = true;
    }
    return handle(json);
  };
}

/**
 * Pyodide fetches and compiles for itself, one thing after another, reports no progress, and hangs on a failure. So it
 * is handed work that is already under way, and that we watch.
 * @param {string} root
 * @param {Runtime} runtime
 * @param {Promise<WebAssembly.Module>} compiled
 * @param {Promise<ArrayBuffer>} library
 * @returns {Promise<Pyodide>}
 */
async function loadEngine(root, runtime, compiled, library) {
  const indexURL = root + runtime.engine;
  // On a retry, this script's own query gets the engine past the HTTP cache as well.
  const modules = ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => import(indexURL + name + location.search));
  const imported = Promise.all(modules).catch(() => {
    throw new Trouble("The calculator could not be downloaded. Check your connection.");
  });
  const [[{ loadPyodide }, engine], module, zip] = await Promise.all([imported, compiled, library]);
  self.fetch = async (url) => new Response(String(url).endsWith(".wasm") ? null : zip);
  const { instantiateStreaming } = WebAssembly;
  return new Promise((resolve, reject) => {
    WebAssembly.instantiateStreaming = async (_, imports) => {
      const instance = WebAssembly.instantiate(module, imports);
      instance.catch(() => reject(cannotRun()));
      return { module, instance: await instance };
    };
    const options = { indexURL, createPyodideModule: engine.default, lockFileContents: runtime.lock };
    loadPyodide(options).then(resolve, reject);
  }).finally(() => {
    self.fetch = network;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  });
}

function cannotRun() {
  return new Trouble("This browser could not run the calculator. Update it, or close some tabs.");
}

/** @param {Arrival} wasm */
function compile({ response, complete }) {
  return WebAssembly.compileStreaming(response).catch(async () => {
    await complete; // a download that was cut off is the better explanation
    throw cannotRun();
  });
}

/**
 * An archive is gzipped as a whole, which is far smaller than a zip's own way and spares Python the work.
 * @param {Arrival} archive
 */
async function unpack({ response, complete }) {
  await complete;
  return new Response((await response).body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/**
 * @param {number} expected
 * @returns {(bytes: number) => void}
 */
function progressTowards(expected) {
  let [received, reported] = [0, 0];
  return (bytes) => {
    received += bytes;
    if (received - reported < expected * PROGRESS_STEP) return;
    reported = received;
    postMessage({ progress: Math.min(received / expected, 1) * DOWNLOAD_SHARE });
  };
}

/**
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
 * @param {string} url
 * @param {number} size
 * @param {boolean} afresh
 * @param {(bytes: number) => void} onBytes
 * @returns {Arrival}
 */
function download(url, size, afresh, onBytes) {
  const response = network(url, { cache: afresh ? "reload" : "default" });
  const complete = response
    .then(async (arrived) => {
      if (!arrived.ok) throw new Trouble(`Part of the calculator is missing from this site (error ${arrived.status}).`);
      const reader = /** @type {ReadableStream<Uint8Array>} */ (arrived.clone().body).getReader();
      let bytes = 0;
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        bytes += chunk.value.length;
        onBytes(chunk.value.length);
      }
      if (bytes !== size) throw new RangeError(`${url} has ${bytes} of ${size} bytes`);
    })
    .catch((error) => {
      throw error instanceof Trouble
        ? error
        : new Trouble("The calculator's download was cut off. Check your connection.");
    });
  return { response, complete };
}

export {};
