/**
 * One relay's connection. It reconnects by itself, tracks which snapshots the relay stores, and backs off when refused.
 */
import { EVENT_KIND, MAX_ENCRYPTED_LENGTH } from "./encryption.js";

/** Delays in milliseconds. A socket can die without closing, so a relay is asked now and then for this device's snapshot. */
const WAIT = { answer: 8000, check: 45_000, reconnect: [1000, 15_000], refused: [5000, 60_000], between: 2000 };

/**
 * @typedef {object} Listener
 * @property {() => string[]} authors The public keys that are known to be at the table, this device's first.
 * @property {(event: NostrEvent) => Promise<number | undefined>} onEvent Returns the event's counter, if it is genuine.
 * @property {() => void} onChange
 */

export class Relay {
  /** @type {"closed" | "opening" | "catching up" | "ready"} */
  state = "closed";
  /** @type {Map<string, number>} The counter of each author's snapshot there. */
  storedCounters = new Map();
  /** The timestamp of this device's event on the relay, which replaces it only with a later one. */
  createdAt = 0;
  lastWritten = Number.NEGATIVE_INFINITY;
  /** @type {{event: NostrEvent, counter: number} | undefined} The event that waits for the relay's answer. */
  sending;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Promise<unknown>} The queue that handles messages in order. */
  #inbox = Promise.resolve();
  #failures = { reconnect: 0, refused: 0 };
  #dueAt = { reconnect: 0, refused: 0, check: 0, deadline: Number.POSITIVE_INFINITY };
  #hasOwnEvent = false;

  /**
   * @param {string} url
   * @param {string} topic
   * @param {Listener} listener
   */
  constructor(url, topic, listener) {
    this.url = url;
    this.filter = { kinds: [EVENT_KIND], "#d": [topic] };
    this.listener = listener;
  }

  get canWrite() {
    const now = performance.now();
    return (
      this.state === "ready" && !this.sending && now >= Math.max(this.#dueAt.refused, this.lastWritten + WAIT.between)
    );
  }

  /** Connects, times out or checks the connection, whichever is due. */
  tick() {
    const now = performance.now();
    if (this.state === "closed" && now >= this.#dueAt.reconnect && navigator.onLine) this.#open();
    else if (now >= this.#dueAt.deadline) this.#onDisconnect();
    else if (this.state === "ready" && !this.sending && now >= this.#dueAt.check) this.#check();
  }

  /** Drops the connection and reconnects at the next tick. After sleep or a lost signal its state cannot be trusted. */
  reset() {
    this.close();
    this.#dueAt.reconnect = this.#failures.reconnect = 0;
  }

  close() {
    if (this.#socket) this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket?.close();
    this.#socket = this.sending = undefined;
    this.state = "closed";
    this.storedCounters.clear();
    this.#dueAt.deadline = Number.POSITIVE_INFINITY;
  }

  /**
   * Publishes an event.
   * @param {NostrEvent} event
   * @param {number} counter
   */
  write(event, counter) {
    this.sending = { event, counter };
    this.lastWritten = performance.now();
    this.#request("EVENT", event);
  }

  #open() {
    this.state = "opening";
    this.#dueAt.deadline = performance.now() + WAIT.answer;
    try {
      const socket = new WebSocket(this.url);
      this.#socket = socket;
      socket.onclose = () => this.#onDisconnect();
      socket.onopen = () => {
        this.state = "catching up";
        // Known devices are requested by key first, so that other events cannot crowd them out.
        this.#request("REQ", "known", { ...this.filter, authors: this.listener.authors() });
        this.listener.onChange();
      };
      socket.onmessage = ({ data }) => {
        if (typeof data !== "string" || data.length > MAX_ENCRYPTED_LENGTH + 2000) return;
        const isCurrent = () => socket === this.#socket;
        this.#inbox = this.#inbox
          .then(() => (isCurrent() ? this.#onMessage(JSON.parse(data), isCurrent) : undefined))
          .catch(() => {});
      };
    } catch {
      this.#onDisconnect();
    }
  }

  #check() {
    this.#hasOwnEvent = false;
    this.#dueAt.check = performance.now() + WAIT.check;
    this.#request("REQ", "check", { ...this.filter, authors: this.listener.authors().slice(0, 1) });
  }

  /**
   * Sends a message, and starts the timeout for its answer.
   * @param {...unknown} message
   */
  #request(...message) {
    this.#dueAt.deadline = performance.now() + WAIT.answer;
    this.#socket?.send(JSON.stringify(message));
  }

  /**
   * Handles a message from the relay.
   * @param {[string, string, ...unknown[]]} message
   * @param {() => boolean} isCurrent
   */
  async #onMessage([type, name, detail, reason], isCurrent) {
    if (type === "EVENT") {
      const event = /** @type {NostrEvent} */ (detail);
      const counter = await this.listener.onEvent(event);
      if (counter !== undefined && isCurrent()) this.#recordStored(event, counter);
      return;
    }
    if (type === "EOSE") this.#onEndOfStoredEvents(name);
    else if (type === "OK" && name === this.sending?.event.id)
      this.#onWriteResult(detail === true || /^duplicate/.test(String(reason)));
    else if (type === "CLOSED" && name === "table") this.#onDisconnect();
    this.listener.onChange();
  }

  /**
   * Moves on once a subscription has sent all its stored events.
   * @param {string} subscription
   */
  #onEndOfStoredEvents(subscription) {
    if (!this.sending) this.#dueAt.deadline = Number.POSITIVE_INFINITY;
    if (subscription !== "table") this.#socket?.send(JSON.stringify(["CLOSE", subscription]));
    if (subscription === "known") {
      this.#request("REQ", "table", { ...this.filter, limit: 100 });
    } else if (subscription === "table") {
      this.state = "ready";
      this.#failures.reconnect = 0;
      this.#dueAt.check = performance.now() + WAIT.check;
    } else if (!this.#hasOwnEvent && this.storedCounters.has(this.listener.authors()[0])) {
      this.storedCounters.clear(); // it has been wiped
    }
  }

  /**
   * Handles the relay's acceptance or refusal of an event.
   * @param {boolean} isAccepted
   */
  #onWriteResult(isAccepted) {
    if (isAccepted && this.sending) {
      this.#recordStored(this.sending.event, this.sending.counter);
      this.#failures.refused = 0;
    } else {
      this.#backOff("refused");
    }
    this.sending = undefined;
    this.#dueAt.deadline = Number.POSITIVE_INFINITY;
  }

  /**
   * Records that the relay stores an event.
   * @param {NostrEvent} event
   * @param {number} counter
   */
  #recordStored({ pubkey, created_at }, counter) {
    this.storedCounters.set(pubkey, Math.max(counter, this.storedCounters.get(pubkey) ?? 0));
    if (pubkey !== this.listener.authors()[0]) return;
    this.#hasOwnEvent = true;
    this.createdAt = Math.max(this.createdAt, Number(created_at) || 0);
  }

  #onDisconnect() {
    if (this.sending) this.#backOff("refused"); // some relays hang up instead of saying no
    this.close();
    this.#backOff("reconnect");
    this.listener.onChange();
  }

  /**
   * Delays the next attempt. Each wait is twice the last, with jitter so that devices take turns.
   * @param {"reconnect" | "refused"} what
   */
  #backOff(what) {
    const [first, longest] = WAIT[what];
    const wait = Math.min(first * 2 ** this.#failures[what]++, longest);
    this.#dueAt[what] = performance.now() + wait * (0.75 + Math.random() / 2);
  }
}
