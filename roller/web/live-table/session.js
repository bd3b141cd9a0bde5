/** Keeps this device in sync with its table. One tab does it for all: the one that was last in front. */
import { root } from "../runtime/site.js";
import { getDeviceValue, setDeviceValue } from "../storage/device.js";
import { clockOffset, deviceId, isGmOf, seats } from "../storage/live-table.js";
import { onChange } from "../storage/store.js";
import { Broadcast } from "./broadcast.js";
import { EventCodec } from "./encryption.js";
import { receiveSnapshot } from "./receive.js";
import { isRefused } from "./seats.js";
import { buildSnapshot, markSent } from "./send.js";
import { syncScene } from "./shared-scene.js";

const LOCK = `roller-table:${root.pathname}`;
/** Delays in milliseconds. `confirm` is long because other devices get a player's change straight from that player. */
const DELAYS = { tick: 500, between: 2000, debounce: 30, confirm: 10_000, staleAfter: 5000, leave: 4000 };
const WATCHED_KINDS = ["character", "preference", "proposals", "table-roll", "table-request", "table-gm"];
const MAX_CLOCK_ERROR = 2 * 60_000;

/** @type {AbortController | undefined} */
let currentSession;

/** Starts the session in this tab. Call it when the device's table changes, or this tab comes to the front. */
export function restartSession(steal = !document.hidden) {
  currentSession?.abort();
  const table = getDeviceValue("table");
  if (!table) return;
  const controller = new AbortController();
  currentSession = controller;
  const run = async () => {
    const codec = await EventCodec.for(table);
    if (controller.signal.aborted) return;
    new Session(codec, controller.signal).start();
    await new Promise((resolve) => controller.signal.addEventListener("abort", resolve));
  };
  // A tab that sleeps keeps its lock, so the one in front takes it. The loser then waits for it again.
  navigator.locks.request(LOCK, steal ? { steal } : { signal: controller.signal }, run).catch((error) => {
    if (error.name !== "AbortError") throw error;
    if (!controller.signal.aborted) restartSession(false);
  });
}

/**
 * Tells the others that this device has left, as far as a few seconds allow. It needs nothing that is stored.
 * @param {LiveTable} table
 * @param {Snapshot} snapshot
 * @returns {Promise<boolean>} Whether a relay has it.
 */
export async function sendLeaveSnapshot(table, snapshot) {
  const broadcast = new Broadcast(await EventCodec.for(table), { onSnapshot() {}, seats: () => [], onChange() {} });
  await broadcast.setSnapshot(snapshot);
  for (let waited = 0; waited < DELAYS.leave && broadcast.relaysWithLatest < table.relays.length; waited += 100) {
    await broadcast.tick({ everywhere: true });
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  const isStored = broadcast.relaysWithLatest > 0;
  for (const relay of broadcast.relays) relay.close();
  return isStored;
}

class Session {
  /** When the snapshot is next to be looked at, and when the last new one was made. */
  #snapshotDueAt = 0;
  #lastSnapshotAt = Number.NEGATIVE_INFINITY;
  #isTooLarge = false;
  #isReceiving = false;
  #isTicking = false;
  #timer = 0;
  /** When a relay was last known to have the latest snapshot. */
  #lastStoredAt = 0;
  /** The counter of the last snapshot whose rolls have been marked as sent. */
  #markedCounter = 0;

  /**
   * @param {EventCodec} codec
   * @param {AbortSignal} signal
   */
  constructor(codec, signal) {
    this.table = codec.table;
    this.signal = signal;
    this.broadcast = new Broadcast(codec, {
      onSnapshot: (event, snapshot) => this.#onSnapshot(event, snapshot),
      seats: () => seats().map(([, seat]) => seat),
      onChange: () => this.#scheduleTick(0),
    });
  }

  start() {
    const { signal, table, broadcast } = this;
    for (const kind of WATCHED_KINDS) onChange(kind, () => this.#scheduleSnapshot(DELAYS.debounce), signal);
    if (isGmOf(table)) onChange("scene", () => this.#onSceneChange(), signal);
    const onOnline = () => {
      this.#reconnect();
      this.#checkClock();
    };
    addEventListener("online", onOnline, { signal });
    addEventListener("offline", () => this.#reconnect(), { signal });
    signal.addEventListener("abort", () => {
      clearTimeout(this.#timer);
      for (const relay of broadcast.relays) relay.close();
    });
    syncScene(table);
    this.#snapshotDueAt = performance.now() + 1500; // by then the clock has been checked, if it can be
    this.#checkClock();
    this.#scheduleTick(0);
  }

  /** Whether this is still the device's table and this tab's session. Check it again after every `await`. */
  get #isCurrent() {
    return !this.signal.aborted && getDeviceValue("table")?.me === this.table.me;
  }

  /** Connects to every relay afresh, even those that refused. */
  #reconnect() {
    for (const relay of this.broadcast.relays) relay.reset();
    this.#scheduleTick(0);
  }

  /**
   * Measures this device's clock against the site's.
   * Relays refuse an event from the future, and drop one that seems to have expired.
   */
  async #checkClock() {
    const response = await fetch(root, { method: "HEAD", cache: "no-store" }).catch(() => null);
    const behind = Date.parse(response?.headers.get("Date") ?? "") - Date.now();
    if (!this.#isCurrent) return;
    if (Math.abs(behind - clockOffset()) > MAX_CLOCK_ERROR) {
      setDeviceValue("table-clock", { behind });
      this.#reconnect();
    }
    this.#scheduleSnapshot(0);
  }

  /**
   * Stores a received snapshot.
   * @param {NostrEvent} event
   * @param {Snapshot | null} snapshot
   */
  #onSnapshot(event, snapshot) {
    if (!this.#isCurrent) return;
    this.#isReceiving = true;
    receiveSnapshot(this.table, event.pubkey, snapshot, event);
    queueMicrotask(() => {
      this.#isReceiving = false;
    });
    const isBehind =
      event.pubkey === this.table.me && Number(snapshot?.counter) > Number(this.broadcast.current?.snapshot.counter);
    if (isBehind) this.#scheduleSnapshot(0);
    this.#scheduleTick(0);
  }

  /**
   * Schedules a snapshot after the GM's scene changes.
   * Another tab may have overwritten a player's request, which is then applied again.
   */
  #onSceneChange() {
    if (!this.#isReceiving && this.#isCurrent) syncScene(this.table);
    this.#scheduleSnapshot(this.#isReceiving ? DELAYS.confirm : DELAYS.debounce);
  }

  /**
   * Schedules a new snapshot within so many milliseconds.
   * @param {number} wait
   */
  #scheduleSnapshot(wait) {
    this.#snapshotDueAt = Math.min(this.#snapshotDueAt, performance.now() + wait);
    this.#scheduleTick(0);
  }

  /**
   * Schedules the next tick.
   * @param {number} wait
   */
  #scheduleTick(wait) {
    if (this.#isTicking || this.signal.aborted) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#tick(), wait);
  }

  async #tick() {
    if (!this.#isCurrent) return;
    this.#isTicking = true;
    try {
      const { broadcast } = this;
      if (performance.now() >= this.#nextSnapshotAt) await this.#makeSnapshot();
      if (this.#isCurrent) await broadcast.tick();
      if (!this.#isCurrent) return;
      const snapshot = broadcast.current?.snapshot;
      if (broadcast.relaysWithLatest) this.#lastStoredAt = performance.now();
      if (snapshot && broadcast.relaysWithLatest && this.#markedCounter !== snapshot.counter) {
        this.#markedCounter = snapshot.counter;
        markSent(snapshot);
      }
      const state = this.#state;
      const link = { state, reason: state === "live" ? "" : broadcast.whyNoRelay };
      setDeviceValue("table-link", link);
    } finally {
      this.#isTicking = false;
      this.#scheduleTick(Math.max(0, Math.min(DELAYS.tick, this.#nextSnapshotAt - performance.now())));
    }
  }

  get #nextSnapshotAt() {
    return Math.max(this.#snapshotDueAt, this.#lastSnapshotAt + DELAYS.between);
  }

  /** Builds the next snapshot. A sheet that is too large is left out, and the rolls still go. */
  async #makeSnapshot() {
    const { broadcast } = this;
    const snapshot = buildSnapshot(this.table);
    this.#snapshotDueAt = Number.POSITIVE_INFINITY;
    if (snapshot.counter === broadcast.current?.snapshot.counter) return;
    this.#lastSnapshotAt = performance.now();
    this.#isTooLarge = !(await broadcast.setSnapshot(snapshot));
    if (this.#isTooLarge && snapshot.sheet) await broadcast.setSnapshot({ ...snapshot, sheet: undefined });
  }

  /**
   * The connection state that the header shows.
   * @returns {ConnectionState}
   */
  get #state() {
    const { relays, relaysWithLatest, current } = this.broadcast;
    const isAnyIn = (/** @type {string} */ state) => relays.some((relay) => relay.state === state && !relay.isDropped);
    if (!isAnyIn("ready")) {
      const isConnecting = isAnyIn("catching up") || (isAnyIn("opening") && !current);
      return isConnecting ? "catching up" : "offline";
    }
    if (isRefused(this.table)) return "full";
    if (this.#isTooLarge) return "too large";
    const hasGm = isGmOf(this.table) || getDeviceValue(`table-seat:${deviceId(this.table.gm)}`);
    const wasStoredRecently = this.#markedCounter && performance.now() - this.#lastStoredAt < DELAYS.staleAfter;
    return hasGm && (relaysWithLatest || wasStoredRecently) ? "live" : "catching up";
  }
}
