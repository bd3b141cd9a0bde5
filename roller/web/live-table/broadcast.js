/**
 * Reads from all of a table's relays, and gives them this device's snapshot.
 *
 * A snapshot goes to every relay at once, except the busy ones. Some allow an address only six events a minute, so those
 * take turns, and only while no other relay is storing it.
 */
import { tableNow } from "../storage/live-table.js";
import { MAX_DECRYPTED_BYTES, MAX_ENCRYPTED_LENGTH } from "./encryption.js";
import { Relay } from "./relay.js";
import { readSnapshot } from "./snapshots.js";

/** Milliseconds of quiet after which busy relays get the snapshot too, for any phone that can reach only those. */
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
  /** @type {{snapshot: Snapshot, content: string, helloContent: string, since: number} | undefined} */
  current;
  /** @type {Map<string, Promise<import("./relay.js").OpenedEvent>>} The events that have been opened, by id. */
  #openedEvents = new Map();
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

  /** Why no relay can be used, as plain text that may quote them. It is "" while one can, or if none has said why. */
  get whyNoRelay() {
    const isAnyUsable = this.relays.some(({ state, problem }) => state !== "closed" && state !== "opening" && !problem);
    if (isAnyUsable || !this.relays.some(({ problem }) => problem)) return "";
    const sentences = this.relays.map(({ url, problem }) => `${new URL(url).host} ${problem || "cannot be reached"}.`);
    return sentences.sort().join(" ");
  }

  /**
   * Encrypts a snapshot, and makes it the one to publish.
   * @param {Snapshot} snapshot
   * @returns {Promise<boolean>} Whether it is small enough to send.
   */
  async setSnapshot(snapshot) {
    // The first event of a connection says hello, which asks for the snapshots that a relay with no history lacks.
    const texts = [JSON.stringify(snapshot), JSON.stringify({ ...snapshot, hello: true })];
    const [content, helloContent] = await Promise.all(texts.map((text) => this.codec.encrypt(text)));
    if (Math.max(content.length, helloContent.length) > MAX_ENCRYPTED_LENGTH) return false;
    if (new TextEncoder().encode(texts[1]).length > MAX_DECRYPTED_BYTES) return false;
    this.current = { snapshot, content, helloContent, since: performance.now() };
    for (const relay of this.relays) relay.reconsider(content.length);
    return true;
  }

  /** Connects, publishes and repairs as needed. Calls must not overlap. */
  async tick({ everywhere = false } = {}) {
    for (const relay of this.relays) relay.tick();
    if (!this.current) return;
    const { snapshot, content, helloContent, since } = this.current;
    const isQuiet = performance.now() - since > TOP_UP_AFTER;
    const inTurn = [...this.relays].sort(
      (first, second) => Number(first.isBusy) - Number(second.isBusy) || first.lastWritten - second.lastWritten || 0,
    );
    for (const relay of inTurn) {
      if (!relay.canWrite) continue;
      const hasNone = !relay.storedCounters.has(this.codec.table.me);
      if (this.#hasLatest(relay)) {
        this.#repair(relay);
      } else if (!relay.isBusy || everywhere || isQuiet || hasNone || !this.#isBeingStored()) {
        const createdAt = Math.max(Math.floor(tableNow() / 1000), relay.createdAt + 1);
        const event = await this.codec.sign(relay.hasPublished ? content : helloContent, createdAt);
        if (relay.canWrite) relay.write(event, snapshot.counter);
      }
    }
  }

  /** Whether a relay that keeps history has the latest snapshot, or is about to. */
  #isBeingStored() {
    return this.relays.some((relay) => {
      const { sending, keepsHistory } = relay;
      const isSending =
        sending?.event.pubkey === this.codec.table.me && sending.counter === this.current?.snapshot.counter;
      return keepsHistory && (isSending || this.#hasLatest(relay));
    });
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
   * Decrypts an event. Copies from other relays reuse the result, unless the first was damaged.
   * @param {NostrEvent} event
   */
  async #onEvent(event) {
    const seen = `${event.id} ${event.pubkey} ${event.created_at}`;
    const known = await this.#openedEvents.get(seen)?.catch(() => undefined);
    if (known !== undefined) return known;
    if (this.#openedEvents.size >= MAX_CACHED_EVENTS) this.#openedEvents.clear();
    const opening = this.#decryptEvent(event);
    this.#openedEvents.set(seen, opening);
    return opening;
  }

  /**
   * Decrypts and validates an event, and passes it on.
   * @param {NostrEvent} event
   */
  async #decryptEvent({ id, pubkey, created_at, kind, tags, content, sig }) {
    const event = { id, pubkey, created_at, kind, tags, content, sig };
    const text = await this.codec.decrypt(event);
    const snapshot = readSnapshot(text);
    this.listener.onSnapshot(event, snapshot);
    return { counter: snapshot?.counter ?? 0, isHello: JSON.parse(text).hello === true };
  }
}
