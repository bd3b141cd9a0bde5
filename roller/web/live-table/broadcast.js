/** Reads from all of a table's relays, and sees that enough of them hold this device's snapshot. */
import { tableNow } from "../storage/table.js";
import { Relay } from "./relay.js";
import { LARGEST_OPENED, LARGEST_SEALED } from "./sealing.js";
import { readSnapshot } from "./snapshots.js";

/** A snapshot goes at once to this many relays, taken in turn, since some allow an address only six events a minute. */
const COPIES = 2;
/** Milliseconds of quiet after which the other relays get it too, for any phone that can reach only those. */
const TOP_UP_AFTER = 60_000;
const REMEMBERED = 500;

/**
 * @typedef {object} Device
 * @property {(event: NostrEvent, snapshot: Snapshot | null) => void} heard
 * @property {() => Seat[]} seats Their events are given to any relay that has lost them.
 * @property {() => void} changed
 */

export class Broadcast {
  /** @type {{snapshot: Snapshot, content: string, since: number} | undefined} */
  current;
  /** @type {Map<string, Promise<number>>} The counters of the events that have been opened, by id. */
  #opened = new Map();
  /** @type {Set<string>} Each is offered to a relay once for each of our own, in case it has expired or the relay will never take it. */
  #repaired = new Set();

  /**
   * @param {import("./sealing.js").Sealer} sealer
   * @param {Device} device
   */
  constructor(sealer, device) {
    this.sealer = sealer;
    this.device = device;
    const { me, gm, relays } = sealer.table;
    const authors = () => [...new Set([me, gm, ...device.seats().flatMap(({ event }) => event?.pubkey ?? [])])];
    const listener = { authors, heard: this.#heard.bind(this), changed: device.changed };
    this.relays = relays.map((url) => new Relay(url, sealer.topic, listener));
    this.relays.push(...this.relays.splice(0, Math.floor(Math.random() * relays.length))); // so phones start apart
  }

  /** How many relays have the latest snapshot. */
  get holders() {
    return this.relays.filter((relay) => this.#holdsLatest(relay)).length;
  }

  /**
   * @param {Snapshot} snapshot
   * @returns {Promise<boolean>} Whether it is small enough to send.
   */
  async offer(snapshot) {
    const text = JSON.stringify(snapshot);
    const content = await this.sealer.seal(text);
    const fits = content.length <= LARGEST_SEALED && new TextEncoder().encode(text).length <= LARGEST_OPENED;
    if (fits) this.current = { snapshot, content, since: performance.now() };
    return fits;
  }

  /** Does whatever has fallen due. Calls must not overlap. */
  async tend({ everywhere = false } = {}) {
    for (const relay of this.relays) relay.tend();
    if (!this.current) return;
    const { snapshot, content, since } = this.current;
    const { me } = this.sealer.table;
    const isOnItsWay = (/** @type {Relay} */ { sending }) =>
      sending?.event.pubkey === me && sending.counter === snapshot.counter;
    let wanted = COPIES - this.relays.filter((relay) => this.#holdsLatest(relay) || isOnItsWay(relay)).length;
    for (const relay of [...this.relays].sort((first, second) => first.lastWritten - second.lastWritten || 0)) {
      if (!relay.canWrite) continue;
      const isOwed = everywhere || wanted > 0 || !relay.holds.has(me) || performance.now() - since > TOP_UP_AFTER;
      if (this.#holdsLatest(relay)) {
        this.#repair(relay);
      } else if (isOwed) {
        wanted -= 1;
        const event = await this.sealer.sign(content, Math.max(Math.floor(tableNow() / 1000), relay.createdAt + 1));
        if (relay.canWrite) relay.write(event, snapshot.counter);
      }
    }
  }

  /** @param {Relay} relay */
  #holdsLatest(relay) {
    return (relay.holds.get(this.sealer.table.me) ?? 0) >= (this.current?.snapshot.counter ?? 1);
  }

  /**
   * Those who are awake mend their own at once, so this waits, and is left with those who are not.
   * @param {Relay} relay
   */
  #repair(relay) {
    if (performance.now() - relay.lastWritten < 4000) return;
    for (const { event, counter } of this.device.seats()) {
      if (!event) continue;
      const attempt = `${relay.url} ${relay.createdAt} ${event.id}`;
      if (relay.holds.has(event.pubkey) || this.#repaired.has(attempt)) continue;
      this.#repaired.add(attempt);
      return relay.write(event, counter);
    }
  }

  /** @param {NostrEvent} event Several relays bring it, and it is opened once, unless the first copy is damaged. */
  async #heard(event) {
    const seen = `${event.id} ${event.pubkey} ${event.created_at}`;
    const known = await this.#opened.get(seen)?.catch(() => undefined);
    if (known !== undefined) return known;
    if (this.#opened.size >= REMEMBERED) this.#opened.clear();
    const opening = this.#open(event);
    this.#opened.set(seen, opening);
    return opening;
  }

  /** @param {NostrEvent} event */
  async #open({ id, pubkey, created_at, kind, tags, content, sig }) {
    const event = { id, pubkey, created_at, kind, tags, content, sig };
    const snapshot = readSnapshot(await this.sealer.open(event));
    this.device.heard(event, snapshot);
    return snapshot?.counter ?? 0;
  }
}
