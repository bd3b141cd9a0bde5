/** Reads from all of a table's relays, and makes sure that enough of them store this device's snapshot. */
import { tableNow } from "../storage/table.js";
import { MAX_DECRYPTED_BYTES, MAX_ENCRYPTED_LENGTH } from "./encryption.js";
import { Relay } from "./relay.js";
import { readSnapshot } from "./snapshots.js";

/** How many relays get a snapshot at once. They take turns, since some allow an address only six events a minute. */
const COPIES = 2;
/** Milliseconds of quiet after which the other relays get it too, for any phone that can reach only those. */
const TOP_UP_AFTER = 60_000;
/** Milliseconds after a write before a relay is given other devices' lost snapshots. */
const REPAIR_AFTER = 4000;
const MAX_CACHED_EVENTS = 500;

/**
 * @typedef {object} BroadcastListener
 * @property {(event: NostrEvent, snapshot: Snapshot | null) => void} onSnapshot
 * @property {() => Seat[]} seats The other devices, whose events are given to any relay that has lost them.
 * @property {() => void} onChange
 */

export class Broadcast {
  /** @type {{snapshot: Snapshot, content: string, since: number} | undefined} */
  current;
  /** @type {Map<string, Promise<number>>} The counters of the events that have been opened, by id. */
  #eventCounters = new Map();
  /**
   * The repairs already tried. Each is tried once per event of our own, since a relay may never accept it.
   * @type {Set<string>}
   */
  #repaired = new Set();

  /**
   * @param {import("./encryption.js").EventCodec} codec
   * @param {BroadcastListener} listener
   */
  constructor(codec, listener) {
    this.codec = codec;
    this.listener = listener;
    const { me, gm, relays } = codec.table;
    const authors = () => [...new Set([me, gm, ...listener.seats().flatMap(({ event }) => event?.pubkey ?? [])])];
    const relayListener = { authors, onEvent: this.#onEvent.bind(this), onChange: listener.onChange };
    this.relays = relays.map((url) => new Relay(url, codec.topic, relayListener));
    this.relays.push(...this.relays.splice(0, Math.floor(Math.random() * relays.length))); // so that devices start at different relays
  }

  /** How many relays have the latest snapshot. */
  get relaysWithLatest() {
    return this.relays.filter((relay) => this.#hasLatest(relay)).length;
  }

  /**
   * Encrypts a snapshot, and makes it the one to publish.
   * @param {Snapshot} snapshot
   * @returns {Promise<boolean>} Whether it is small enough to send.
   */
  async setSnapshot(snapshot) {
    const text = JSON.stringify(snapshot);
    const content = await this.codec.encrypt(text);
    const fits = content.length <= MAX_ENCRYPTED_LENGTH && new TextEncoder().encode(text).length <= MAX_DECRYPTED_BYTES;
    if (fits) this.current = { snapshot, content, since: performance.now() };
    return fits;
  }

  /** Connects, publishes and repairs as needed. Calls must not overlap. */
  async tick({ everywhere = false } = {}) {
    for (const relay of this.relays) relay.tick();
    if (!this.current) return;
    const { snapshot, content, since } = this.current;
    const { me } = this.codec.table;
    const isSendingLatest = (/** @type {Relay} */ { sending }) =>
      sending?.event.pubkey === me && sending.counter === snapshot.counter;
    let wanted = COPIES - this.relays.filter((relay) => this.#hasLatest(relay) || isSendingLatest(relay)).length;
    for (const relay of [...this.relays].sort((first, second) => first.lastWritten - second.lastWritten || 0)) {
      if (!relay.canWrite) continue;
      const shouldSend =
        everywhere || wanted > 0 || !relay.storedCounters.has(me) || performance.now() - since > TOP_UP_AFTER;
      if (this.#hasLatest(relay)) {
        this.#repair(relay);
      } else if (shouldSend) {
        wanted -= 1;
        const event = await this.codec.sign(content, Math.max(Math.floor(tableNow() / 1000), relay.createdAt + 1));
        if (relay.canWrite) relay.write(event, snapshot.counter);
      }
    }
  }

  /**
   * Whether a relay stores this device's latest snapshot.
   * @param {Relay} relay
   */
  #hasLatest(relay) {
    return (relay.storedCounters.get(this.codec.table.me) ?? 0) >= (this.current?.snapshot.counter ?? 1);
  }

  /**
   * Gives a relay another device's snapshot that it has lost. It waits first, since an online device resends its own.
   * @param {Relay} relay
   */
  #repair(relay) {
    if (performance.now() - relay.lastWritten < REPAIR_AFTER) return;
    for (const { event, counter } of this.listener.seats()) {
      if (!event) continue;
      const attempt = `${relay.url} ${relay.createdAt} ${event.id}`;
      if (relay.storedCounters.has(event.pubkey) || this.#repaired.has(attempt)) continue;
      this.#repaired.add(attempt);
      return relay.write(event, counter);
    }
  }

  /**
   * Decrypts an event and returns its counter. Copies from other relays reuse the result, unless the first was damaged.
   * @param {NostrEvent} event
   */
  async #onEvent(event) {
    const seen = `${event.id} ${event.pubkey} ${event.created_at}`;
    const known = await this.#eventCounters.get(seen)?.catch(() => undefined);
    if (known !== undefined) return known;
    if (this.#eventCounters.size >= MAX_CACHED_EVENTS) this.#eventCounters.clear();
    const opening = this.#decryptEvent(event);
    this.#eventCounters.set(seen, opening);
    return opening;
  }

  /**
   * Decrypts and validates an event, and passes it on.
   * @param {NostrEvent} event
   */
  async #decryptEvent({ id, pubkey, created_at, kind, tags, content, sig }) {
    const event = { id, pubkey, created_at, kind, tags, content, sig };
    const snapshot = readSnapshot(await this.codec.decrypt(event));
    this.listener.onSnapshot(event, snapshot);
    return snapshot?.counter ?? 0;
  }
}
