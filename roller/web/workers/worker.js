/** Runs Python. It loads Pyodide and `roller`, then passes JSON to `roller.browser.handle` and back. */

const { fetch: network } = self;
const { instantiateStreaming } = globalThis.WebAssembly ?? {};
const DOWNLOAD_SHARE = 0.9; // of the progress bar; starting Python is the rest

/** An error whose message is meant for the reader. */
class Trouble extends Error {}

/** @type {(op: string, json: string) => Promise<string>} */
let answer;

self.onmessage = async ({ data }) => {
  try {
    if (data.runtime) {
      await boot(data);
      postMessage({ ready: true });
    } else {
      postMessage({ taken: true });
      postMessage({ reply: await answer(data.op, data.json) });
    }
  } catch (error) {
    console.error(error);
    postMessage({ failure: error instanceof Trouble ? error.message : "The calculator could not start." });
  }
};

/** @param {{root: string, runtime: Runtime, afresh: boolean}} setup */
async function boot({ root, runtime, afresh }) {
  if (typeof WebAssembly !== "object") {
    throw new Trouble("This browser has WebAssembly turned off, and the calculator needs it. Try another browser.");
  }
  const expected = runtime.wasm.size + runtime.library.size + runtime.roller.size;
  let received = 0;
  /** @param {Download} file */
  const get = ({ path, size }) =>
    download(root + path, size, afresh, (bytes) => {
      received += bytes;
      postMessage({ progress: Math.min(received / expected, 1) * DOWNLOAD_SHARE });
    });
  const [wasm, library, roller] = [runtime.wasm, runtime.library, runtime.roller].map(get);

  // Pyodide fetches for itself, reports no progress, and hangs on a failure. So it is handed downloads that we watch.
  self.fetch = (url) => (String(url).endsWith(".wasm") ? wasm : library).response;
  const [pyodide] = await Promise.all([
    Promise.race([loadEngine(root, runtime), instantiationFailure(wasm.complete)]),
    ...[wasm, library, roller].map((file) => file.complete),
  ]).finally(() => {
    self.fetch = network;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  });

  /**
   * @param {string} path
   * @param {ReturnType<typeof download>} file
   */
  const install = async (path, file) => {
    await file.complete;
    pyodide.FS.writeFile(path, new Uint8Array(await (await file.response).arrayBuffer()));
    pyodide.runPython(`import sys; sys.path.insert(0, "${path}")`);
  };
  await install("/roller.zip", roller);
  const handle = /** @type {(json: string) => string} */ (
    pyodide.runPython("import gc, roller.browser.calculators; gc.freeze(); gc.enable(); roller.browser.handle")
  );
  let hasWorkbench = false;
  answer = async (op, json) => {
    if (op === "workbench" && !hasWorkbench) {
      try {
        await install("/workbench.zip", get(runtime.workbench));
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
 * On a retry, this script's own query gets the engine past the HTTP cache as well.
 * @param {string} root
 * @param {Runtime} runtime
 * @returns {Promise<Pyodide>}
 */
async function loadEngine(root, runtime) {
  const indexURL = root + runtime.engine;
  const modules = ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => import(indexURL + name + location.search));
  const [{ loadPyodide }, engine] = await Promise.all(modules).catch(() => {
    throw new Trouble("The calculator could not be downloaded. Check your connection.");
  });
  return loadPyodide({ indexURL, createPyodideModule: engine.default, lockFileContents: runtime.lock });
}

/**
 * Pyodide only logs it when its WebAssembly will not compile.
 * @param {Promise<void>} downloaded A download that was cut off is the better explanation.
 * @returns {Promise<never>}
 */
function instantiationFailure(downloaded) {
  return new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = (source, imports) => {
      const instance = instantiateStreaming(source, imports);
      const trouble = new Trouble("This browser could not run the calculator. Update it, or close some tabs.");
      instance.catch(() => downloaded.then(() => reject(trouble), reject));
      return instance;
    };
  });
}

/**
 * @param {string} url
 * @param {number} size
 * @param {boolean} afresh
 * @param {(bytes: number) => void} onBytes
 * @returns {{response: Promise<Response>, complete: Promise<void>}}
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
