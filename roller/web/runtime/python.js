/** The one worker that runs Python for the whole site: its start-up, its queue, and its replacement when it dies. */
import { root, site } from "./site.js";

/** Milliseconds of silence after which the worker counts as dead: while loading, when handed work, and at work. */
const PATIENCE = { loading: 30_000, taking: 3_000, working: 15_000 };

/** @typedef {{request: Ask, key?: Element, resolve: (reply: object | null) => void, retried?: boolean}} Job */

/** @type {{state: "static" | "loading" | "ready" | "failed", progress: number, problem: string}} */
export const status = { state: "static", progress: 0, problem: "" };

const changes = new EventTarget();
/** @type {Job[]} */
let waiting = [];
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
export function watch(listener, signal) {
  changes.addEventListener("change", listener, { signal });
  listener();
}

export function start() {
  if (status.state === "static") boot(false);
}

export function retry() {
  if (status.state === "failed") boot(true);
}

/**
 * A request waits while Python loads. A newer one with the same `key` replaces it, and it then gives null.
 * @template {Ask} Request
 * @param {Request} request
 * @param {Element} [key]
 * @returns {Promise<Reply<Request["op"]> | null>}
 */
export function ask(request, key) {
  start();
  /** @param {Job} job */
  const obsolete = (job) => job.key !== undefined && (job.key === key || !job.key.isConnected);
  for (const job of [...waiting, current]) if (job && obsolete(job)) job.resolve(null);
  waiting = waiting.filter((job) => !obsolete(job));
  return new Promise((resolve) => {
    waiting.push({ request, key, resolve: /** @type {Job["resolve"]} */ (resolve) });
    sendNext();
  });
}

/** @param {Partial<typeof status>} change */
function report(change) {
  Object.assign(status, change);
  changes.dispatchEvent(new Event("change"));
}

/** @param {number} [milliseconds] Without it, silence is fine. */
function expectWordWithin(milliseconds) {
  clearTimeout(watchdog);
  if (milliseconds) watchdog = setTimeout(() => lose("The calculator stopped responding."), milliseconds);
}

/** @param {boolean} afresh Whether to distrust the browser's HTTP cache. */
function boot(afresh) {
  report({ state: "loading", progress: 0 });
  const early = window.rollerEarlyWorker;
  delete window.rollerEarlyWorker;
  try {
    worker = early?.worker ?? newWorker(afresh);
  } catch {
    lose("This browser would not start the calculator.");
    return;
  }
  /** @param {Event} event */
  const heard = (event) =>
    event instanceof MessageEvent ? hear(event.data) : lose("The calculator could not start. Check your connection.");
  worker.onmessage = worker.onerror = heard;
  expectWordWithin(PATIENCE.loading);
  for (const event of early?.heard ?? []) if (status.state === "loading") heard(event);
}

/**
 * A page that opens with a calculator on it does the same from its head, before any module has loaded.
 * @param {boolean} afresh
 */
function newWorker(afresh) {
  const query = afresh ? `?retry=${Date.now()}` : ""; // the cache keeps a 404 too, and a script cannot ask it not to
  const name = JSON.stringify({ root: root.href, runtime: site.runtime, afresh });
  return new Worker(new URL(`../workers/worker.js${query}`, import.meta.url), { type: "module", name });
}

/** @param {{progress?: number, ready?: true, taken?: true, reply?: string, failure?: string}} message */
function hear({ progress, ready, taken, reply, failure }) {
  if (failure) {
    lose(failure);
  } else if (progress !== undefined) {
    expectWordWithin(PATIENCE.loading);
    if (status.state === "loading") report({ progress });
  } else if (taken) {
    expectWordWithin(PATIENCE.working);
  } else {
    expectWordWithin();
    if (ready) report({ state: "ready" });
    if (reply) {
      current?.resolve(JSON.parse(reply));
      current = undefined;
    }
    sendNext();
  }
}

function sendNext() {
  if (status.state !== "ready" || current) return;
  current = waiting.shift();
  if (!current) return;
  worker?.postMessage({ op: current.request.op, json: JSON.stringify({ ...current.request, rulings: site.rulings }) });
  expectWordWithin(PATIENCE.taking);
}

/**
 * A worker that was running is replaced, and its request is tried once more. One that never started is not.
 * @param {string} problem
 */
function lose(problem) {
  expectWordWithin();
  worker?.terminate();
  if (current?.retried) {
    current.resolve({
      errors: { "": "The calculator stopped twice on this, and has restarted. Try smaller numbers." },
    });
  } else if (current) {
    waiting.unshift(Object.assign(current, { retried: true }));
  }
  current = undefined;
  if (status.state === "ready") boot(false);
  else report({ state: "failed", problem });
}

addEventListener("online", retry);
