/** Keeps this device in step with its table. One tab does so for all: the last to have been looked at. */
import { root } from "../runtime/site.js";
import { keepOnDevice, onDevice } from "../storage/device.js";
import { onChange } from "../storage/store.js";
import { seats, sourceOf } from "../storage/table.js";
import { Broadcast } from "./broadcast.js";
import { hear, settleScene } from "./hearing.js";
import { Sealer } from "./sealing.js";
import { markSent, snapshotNow } from "./telling.js";

const LOCK = `roller-table:${root.pathname}`;
/** In milliseconds. The others have a player's hit from the player, so the GM's word that it counted can wait. */
const PACE = { tick: 500, between: 2000, merge: 30, confirm: 10_000, patience: 5000, farewell: 4000 };
const WATCHED = ["character", "preference", "table-roll", "table-request"];
const WRONG_CLOCK = 2 * 60_000;

/** @type {AbortController | undefined} */
let turn;

/** Call it whenever the device's table changes, or this tab comes to the front. */
export function takeOver(steal = !document.hidden) {
  turn?.abort();
  const table = onDevice("table");
  if (!table) return;
  const mine = new AbortController();
  turn = mine;
  const run = async () => {
    const sealer = await Sealer.for(table);
    if (mine.signal.aborted) return;
    new Session(sealer, mine.signal).start();
    await new Promise((resolve) => mine.signal.addEventListener("abort", resolve));
  };
  // A tab that sleeps keeps its lock, so the one in front takes it. The loser then waits for it again.
  navigator.locks.request(LOCK, steal ? { steal } : { signal: mine.signal }, run).catch((error) => {
    if (error.name !== "AbortError") throw error;
    if (!mine.signal.aborted) takeOver(false);
  });
}

/**
 * Tells the others that this device has left, as far as a few seconds allow. It needs nothing that is stored.
 * @param {LiveTable} table
 * @param {Snapshot} snapshot
 */
export async function sayFarewell(table, snapshot) {
  const broadcast = new Broadcast(await Sealer.for(table), { heard() {}, seats: () => [], changed() {} });
  await broadcast.offer(snapshot);
  for (let waited = 0; waited < PACE.farewell && broadcast.holders < table.relays.length; waited += 100) {
    await broadcast.tend({ everywhere: true });
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  for (const relay of broadcast.relays) relay.close();
}

class Session {
  /** When the snapshot is next to be looked at, and when the last new one was made. */
  #due = 0;
  #made = Number.NEGATIVE_INFINITY;
  #isTooLarge = false;
  #isHearing = false;
  #isTending = false;
  #timer = 0;
  /** When a relay was last known to have the latest snapshot. */
  #heldAt = 0;
  /** The counter of the last snapshot whose rolls have been marked as sent. */
  #marked = 0;

  /**
   * @param {Sealer} sealer
   * @param {AbortSignal} signal
   */
  constructor(sealer, signal) {
    this.table = sealer.table;
    this.signal = signal;
    this.broadcast = new Broadcast(sealer, {
      heard: (event, snapshot) => this.#heard(event, snapshot),
      seats: () => seats().map(([, seat]) => seat),
      changed: () => this.#tendIn(0),
    });
  }

  start() {
    const { signal, table, broadcast } = this;
    for (const kind of WATCHED) onChange(kind, () => this.#changed(PACE.merge), signal);
    if (table.me === table.gm) {
      onChange("table-gm", () => this.#changed(PACE.merge), signal);
      onChange("scene", () => this.#sceneChanged(), signal);
    }
    const wake = () => {
      for (const relay of broadcast.relays) relay.wake();
      this.#tendIn(0);
    };
    for (const type of ["online", "offline"]) addEventListener(type, wake, { signal });
    signal.addEventListener("abort", () => {
      clearTimeout(this.#timer);
      for (const relay of broadcast.relays) relay.close();
    });
    settleScene(table);
    this.#due = performance.now() + 1500; // by then the clock has been checked, if it can be
    this.#checkClock();
    this.#tendIn(0);
  }

  /** Whether this is still the device's table, and this tab's turn. Ask again after every wait. */
  get #isCurrent() {
    return !this.signal.aborted && onDevice("table")?.me === this.table.me;
  }

  /** Relays refuse an event from the future, and drop one that seems to have expired. */
  async #checkClock() {
    const response = await fetch(root, { method: "HEAD", cache: "no-store" }).catch(() => null);
    const behind = Date.parse(response?.headers.get("Date") ?? "") - Date.now();
    if (!this.#isCurrent) return;
    const known = onDevice("table-clock")?.behind ?? 0;
    if (Math.abs(behind - known) > WRONG_CLOCK) keepOnDevice("table-clock", { behind });
    this.#changed(0);
  }

  /**
   * @param {NostrEvent} event
   * @param {Snapshot | null} snapshot
   */
  #heard(event, snapshot) {
    if (!this.#isCurrent) return;
    this.#isHearing = true;
    hear(this.table, event.pubkey, snapshot, event);
    queueMicrotask(() => {
      this.#isHearing = false;
    });
    const isBehind =
      event.pubkey === this.table.me && Number(snapshot?.counter) > Number(this.broadcast.current?.snapshot.counter);
    if (isBehind) this.#changed(0);
    this.#tendIn(0);
  }

  /** Another tab may have overwritten a player's request, which is then applied again. */
  #sceneChanged() {
    if (!this.#isHearing && this.#isCurrent) settleScene(this.table);
    this.#changed(this.#isHearing ? PACE.confirm : PACE.merge);
  }

  /** @param {number} wait */
  #changed(wait) {
    this.#due = Math.min(this.#due, performance.now() + wait);
    this.#tendIn(0);
  }

  /** @param {number} wait */
  #tendIn(wait) {
    if (this.#isTending || this.signal.aborted) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#tend(), wait);
  }

  async #tend() {
    if (!this.#isCurrent) return;
    this.#isTending = true;
    try {
      const { broadcast } = this;
      if (performance.now() >= this.#next) await this.#makeSnapshot();
      if (this.#isCurrent) await broadcast.tend();
      if (!this.#isCurrent) return;
      const snapshot = broadcast.current?.snapshot;
      if (broadcast.holders) this.#heldAt = performance.now();
      if (snapshot && broadcast.holders && this.#marked !== snapshot.counter) {
        this.#marked = snapshot.counter;
        markSent(snapshot);
      }
      keepOnDevice("table-link", { state: this.#state });
    } finally {
      this.#isTending = false;
      this.#tendIn(Math.max(0, Math.min(PACE.tick, this.#next - performance.now())));
    }
  }

  get #next() {
    return Math.max(this.#due, this.#made + PACE.between);
  }

  /** A sheet that is too large to send stays behind, and the rolls still go. */
  async #makeSnapshot() {
    const { broadcast } = this;
    const snapshot = snapshotNow(this.table);
    this.#due = Number.POSITIVE_INFINITY;
    if (snapshot.counter === broadcast.current?.snapshot.counter) return;
    this.#made = performance.now();
    this.#isTooLarge = !(await broadcast.offer(snapshot));
    if (this.#isTooLarge && snapshot.sheet) await broadcast.offer({ ...snapshot, sheet: undefined });
  }

  /** @returns {LinkState} */
  get #state() {
    const { relays, holders, current } = this.broadcast;
    const isAnyIn = (/** @type {string} */ state) => relays.some((relay) => relay.state === state);
    if (!isAnyIn("ready"))
      return isAnyIn("catching up") || (isAnyIn("opening") && !current) ? "catching up" : "offline";
    if (this.#isTooLarge) return "too large";
    const hasGm = this.table.me === this.table.gm || onDevice(`table-seat:${sourceOf(this.table.gm)}`);
    const isPrompt = this.#marked && performance.now() - this.#heldAt < PACE.patience;
    return hasGm && (holders || isPrompt) ? "live" : "catching up";
  }
}
