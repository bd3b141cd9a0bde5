/** Manages the one worker that runs Python: starts it, queues requests, and replaces it if it dies. */
import { root, site } from "./site.js";

/** Milliseconds of silence before the worker counts as dead: while loading, receiving a request, and working. */
const TIMEOUTS = { loading: 30_000, receiving: 3_000, working: 15_000 };

/** @typedef {{request: PythonRequest, key?: Element, resolve: (reply: object | null) => void, retried?: boolean}} Job */

/** @type {{state: "static" | "loading" | "ready" | "failed", progress: number, problem: string}} */
export const status = { state: "static", progress: 0, problem: "" };

const changes = new EventTarget();
/** @type {Job[]} */
let queue = [];
/** @type {Job | undefined} */
let current;
/** @type {Worker | undefined} */
let worker;
let watchdog = 0;

/**
 * Calls back now, and on each change of `status`.
 * @param {() => void} listener
 * @param {AbortSignal} [signal]
 */
export function watchStatus(listener, signal) {
  changes.addEventListener("change", listener, { signal });
  listener();
}

export function startPython() {
  if (status.state === "static") boot(false);
}

export function retryPython() {
  if (status.state === "failed") boot(true);
}

/**
 * Sends a request to Python, and returns the reply.
 * It waits while Python loads. A newer request with the same `key` replaces it, and it then returns null.
 * @template {PythonRequest} Request
 * @param {Request} request
 * @param {Element} [key]
 * @returns {Promise<Reply<Request["op"]> | null>}
 */
export function callPython(request, key) {
  startPython();
  /** @param {Job} job */
  const obsolete = (job) => job.key !== undefined && (job.key === key || !job.key.isConnected);
  for (const job of [...queue, current]) if (job && obsolete(job)) job.resolve(null);
  queue = queue.filter((job) => !obsolete(job));
  return new Promise((resolve) => {
    queue.push({ request, key, resolve: /** @type {Job["resolve"]} */ (resolve) });
    sendNext();
  });
}

/**
 * Updates `status`, and tells its listeners.
 * @param {Partial<typeof status>} change
 */
function setStatus(change) {
  Object.assign(status, change);
  changes.dispatchEvent(new Event("change"));
}

/**
 * Sets how long the worker may stay silent. With no argument there is no limit.
 * @param {number} [milliseconds]
 */
function resetWatchdog(milliseconds) {
  clearTimeout(watchdog);
  if (milliseconds) watchdog = setTimeout(() => onWorkerFailure("The calculator stopped responding."), milliseconds);
}

/**
 * Starts a worker, or adopts the one that the page's head started.
 * @param {boolean} bypassCache Whether to distrust the browser's HTTP cache.
 */
function boot(bypassCache) {
  setStatus({ state: "loading", progress: 0 });
  const early = window.rollerEarlyWorker;
  delete window.rollerEarlyWorker;
  try {
    worker = early?.worker ?? newWorker(bypassCache);
  } catch {
    onWorkerFailure("This browser would not start the calculator.");
    return;
  }
  /** @param {Event} event */
  const onEvent = (event) =>
    event instanceof MessageEvent
      ? onWorkerMessage(event.data)
      : onWorkerFailure("The calculator could not start. Check your connection.");
  worker.onmessage = worker.onerror = onEvent;
  resetWatchdog(TIMEOUTS.loading);
  for (const event of early?.events ?? []) if (status.state === "loading") onEvent(event);
}

/**
 * Creates the worker. The script in the page's head (site/theme/head.py) does the same, earlier.
 * @param {boolean} bypassCache
 */
function newWorker(bypassCache) {
  const query = bypassCache ? `?retry=${Date.now()}` : ""; // the cache keeps a 404 too, and a script cannot ask it not to
  const name = JSON.stringify({ root: root.href, runtime: site.runtime, bypassCache });
  return new Worker(new URL(`../workers/worker.js${query}`, import.meta.url), { type: "module", name });
}

/**
 * Handles a message from the worker.
 * @param {{progress?: number, ready?: true, received?: true, reply?: string, failure?: string}} message
 */
function onWorkerMessage({ progress, ready, received, reply, failure }) {
  if (failure) {
    onWorkerFailure(failure);
  } else if (progress !== undefined) {
    resetWatchdog(TIMEOUTS.loading);
    if (status.state === "loading") setStatus({ progress });
  } else if (received) {
    resetWatchdog(TIMEOUTS.working);
  } else {
    resetWatchdog();
    if (ready) setStatus({ state: "ready" });
    if (reply) {
      current?.resolve(JSON.parse(reply));
      current = undefined;
    }
    sendNext();
  }
}

function sendNext() {
  if (status.state !== "ready" || current) return;
  current = queue.shift();
  if (!current) return;
  worker?.postMessage({ op: current.request.op, json: JSON.stringify({ ...current.request, rulings: site.rulings }) });
  resetWatchdog(TIMEOUTS.receiving);
}

/**
 * Handles a dead worker. A running one is replaced and its request retried once. One that never started is not.
 * @param {string} problem
 */
function onWorkerFailure(problem) {
  resetWatchdog();
  worker?.terminate();
  if (current?.retried) {
    current.resolve({
      errors: { "": "The calculator stopped twice on this, and has restarted. Try smaller numbers." },
    });
  } else if (current) {
    queue.unshift(Object.assign(current, { retried: true }));
  }
  current = undefined;
  if (status.state === "ready") boot(false);
  else setStatus({ state: "failed", problem });
}

addEventListener("online", retryPython);
