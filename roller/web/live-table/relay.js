/** One relay: its connection, which mends itself, what it is known to hold, and how long to leave it alone. */
import { KIND, LARGEST_SEALED } from "./sealing.js";

/** In milliseconds. A socket can die without closing, so a relay is asked now and then for this device's snapshot. */
const WAIT = { answer: 8000, check: 45_000, reconnect: [1000, 15_000], refused: [5000, 60_000], between: 2000 };

/**
 * @typedef {object} Listener
 * @property {() => string[]} authors The public keys that are known to be at the table, this device's first.
 * @property {(event: NostrEvent) => Promise<number | undefined>} heard Gives the counter of one that is genuine.
 * @property {() => void} changed
 */

export class Relay {
  /** @type {"closed" | "opening" | "catching up" | "ready"} */
  state = "closed";
  /** @type {Map<string, number>} The counter of each author's snapshot there. */
  holds = new Map();
  /** Of this device's event there. A relay takes only a later one in its place. */
  createdAt = 0;
  lastWritten = Number.NEGATIVE_INFINITY;
  /** @type {{event: NostrEvent, counter: number} | undefined} What has been sent and not answered. */
  sending;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Promise<unknown>} Messages are dealt with in order. */
  #inbox = Promise.resolve();
  #failures = { reconnect: 0, refused: 0 };
  #at = { reconnect: 0, refused: 0, check: 0, deadline: Number.POSITIVE_INFINITY };
  #hasMine = false;

  /**
   * @param {string} url
   * @param {string} topic
   * @param {Listener} listener
   */
  constructor(url, topic, listener) {
    this.url = url;
    this.filter = { kinds: [KIND], "#d": [topic] };
    this.listener = listener;
  }

  get canWrite() {
    const now = performance.now();
    return (
      this.state === "ready" && !this.sending && now >= Math.max(this.#at.refused, this.lastWritten + WAIT.between)
    );
  }

  /** Does whatever has fallen due. */
  tend() {
    const now = performance.now();
    if (this.state === "closed" && now >= this.#at.reconnect && navigator.onLine) this.#open();
    else if (now >= this.#at.deadline) this.#lose();
    else if (this.state === "ready" && !this.sending && now >= this.#at.check) this.#check();
  }

  /** After sleep or a lost signal, nothing that it knew can be relied on. */
  wake() {
    this.close();
    this.#at.reconnect = this.#failures.reconnect = 0;
  }

  close() {
    if (this.#socket) this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket?.close();
    this.#socket = this.sending = undefined;
    this.state = "closed";
    this.holds.clear();
    this.#at.deadline = Number.POSITIVE_INFINITY;
  }

  /**
   * @param {NostrEvent} event
   * @param {number} counter
   */
  write(event, counter) {
    this.sending = { event, counter };
    this.lastWritten = performance.now();
    this.#ask("EVENT", event);
  }

  #open() {
    this.state = "opening";
    this.#at.deadline = performance.now() + WAIT.answer;
    try {
      const socket = new WebSocket(this.url);
      this.#socket = socket;
      socket.onclose = () => this.#lose();
      socket.onopen = () => {
        this.state = "catching up";
        // Those who are known are asked for by name, so that no stranger's events can crowd them out.
        this.#ask("REQ", "known", { ...this.filter, authors: this.listener.authors() });
        this.listener.changed();
      };
      socket.onmessage = ({ data }) => {
        if (typeof data !== "string" || data.length > LARGEST_SEALED + 2000) return;
        const isCurrent = () => socket === this.#socket;
        this.#inbox = this.#inbox
          .then(() => (isCurrent() ? this.#take(JSON.parse(data), isCurrent) : undefined))
          .catch(() => {});
      };
    } catch {
      this.#lose();
    }
  }

  #check() {
    this.#hasMine = false;
    this.#at.check = performance.now() + WAIT.check;
    this.#ask("REQ", "check", { ...this.filter, authors: this.listener.authors().slice(0, 1) });
  }

  /** @param {...unknown} message */
  #ask(...message) {
    this.#at.deadline = performance.now() + WAIT.answer;
    this.#socket?.send(JSON.stringify(message));
  }

  /**
   * @param {[string, string, ...unknown[]]} message
   * @param {() => boolean} isCurrent
   */
  async #take([type, name, detail, reason], isCurrent) {
    if (type === "EVENT") {
      const event = /** @type {NostrEvent} */ (detail);
      const counter = await this.listener.heard(event);
      if (counter !== undefined && isCurrent()) this.#note(event, counter);
      return;
    }
    if (type === "EOSE") this.#caughtUp(name);
    else if (type === "OK" && name === this.sending?.event.id)
      this.#answered(detail === true || /^duplicate/.test(String(reason)));
    else if (type === "CLOSED" && name === "table") this.#lose();
    this.listener.changed();
  }

  /** @param {string} subscription */
  #caughtUp(subscription) {
    if (!this.sending) this.#at.deadline = Number.POSITIVE_INFINITY;
    if (subscription !== "table") this.#socket?.send(JSON.stringify(["CLOSE", subscription]));
    if (subscription === "known") {
      this.#ask("REQ", "table", { ...this.filter, limit: 100 });
    } else if (subscription === "table") {
      this.state = "ready";
      this.#failures.reconnect = 0;
      this.#at.check = performance.now() + WAIT.check;
    } else if (!this.#hasMine && this.holds.has(this.listener.authors()[0])) {
      this.holds.clear(); // it has been wiped
    }
  }

  /** @param {boolean} isTaken */
  #answered(isTaken) {
    if (isTaken && this.sending) {
      this.#note(this.sending.event, this.sending.counter);
      this.#failures.refused = 0;
    } else {
      this.#backOff("refused");
    }
    this.sending = undefined;
    this.#at.deadline = Number.POSITIVE_INFINITY;
  }

  /**
   * @param {NostrEvent} event
   * @param {number} counter
   */
  #note({ pubkey, created_at }, counter) {
    this.holds.set(pubkey, Math.max(counter, this.holds.get(pubkey) ?? 0));
    if (pubkey !== this.listener.authors()[0]) return;
    this.#hasMine = true;
    this.createdAt = Math.max(this.createdAt, Number(created_at) || 0);
  }

  #lose() {
    if (this.sending) this.#backOff("refused"); // some relays hang up instead of saying no
    this.close();
    this.#backOff("reconnect");
    this.listener.changed();
  }

  /** @param {"reconnect" | "refused"} what Each wait is twice the last, and a little random so that phones take turns. */
  #backOff(what) {
    const [first, longest] = WAIT[what];
    const wait = Math.min(first * 2 ** this.#failures[what]++, longest);
    this.#at[what] = performance.now() + wait * (0.75 + Math.random() / 2);
  }
}
