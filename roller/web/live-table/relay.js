/**
 * One relay's connection. It reconnects by itself, tracks which snapshots the relay has, and heeds its refusals.
 *
 * A relay may answer OK and discard the event, so a write counts only once the relay has sent the event back.
 */
import { EVENT_KIND, MAX_ENCRYPTED_LENGTH } from "./encryption.js";
import { parseRefusal } from "./refusals.js";

/** Delays in milliseconds. */
const WAIT = {
  answer: 8000,
  between: 2000,
  /** For an accepted event to come back by itself, before the relay is asked for it. */
  echo: 1000,
  /** Between requests for this device's snapshot, which find a wiped relay or a socket that died without closing. */
  check: 45_000,
  /** How long a relay is used sparingly after a refusal that may pass, such as a rate limit. */
  busy: 5 * 60_000,
};
/** The first and the longest wait after each kind of failure, in milliseconds. */
const BACK_OFF = { disconnected: [1000, 15_000], unsubscribed: [5000, 60_000], refused: [5000, 60_000] };
/** An event may have been refused for its size, so one that is at most this share of it is worth a try. */
const MUCH_SMALLER = 0.75;

/**
 * @typedef {object} OpenedEvent
 * @property {number} counter
 * @property {boolean} [isHello] Whether its author has just connected, and asks for everyone's snapshot.
 */

/**
 * @typedef {object} Listener
 * @property {() => string[]} authors The public keys that are known to be at the table, this device's first.
 * @property {(event: NostrEvent) => Promise<OpenedEvent>} onEvent Rejects an event that is not genuine.
 * @property {() => void} onChange
 */

export class Relay {
  /** @type {"closed" | "opening" | "catching up" | "ready"} */
  state = "closed";
  /** @type {Map<string, number>} The counter of each author's snapshot that everyone at the relay can have had. */
  storedCounters = new Map();
  /** Whether it has returned this device's snapshot from storage. Some relays only pass events on as they come. */
  keepsHistory = false;
  /** Whether it has passed on an event of this device's since connecting. */
  hasPublished = false;
  /** Why it last failed to take this device's snapshot or to serve the table, or "". It may quote the relay. */
  problem = "";
  /** The timestamp of this device's event on the relay, which replaces it only with a later one. */
  createdAt = 0;
  lastWritten = Number.NEGATIVE_INFINITY;
  /** @type {{event: NostrEvent, counter: number, verifyAt?: number} | undefined} The event that has yet to come back. */
  sending;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Promise<unknown>} The queue that handles messages in order. */
  #inbox = Promise.resolve();
  /** @type {Map<string, number>} When each unanswered request times out: a subscription, "open" or "write". */
  #deadlines = new Map();
  #failures = { disconnected: 0, unsubscribed: 0, refused: 0 };
  #dueAt = { disconnected: 0, unsubscribed: 0, refused: 0, check: 0 };
  #busyUntil = 0;
  #readySince = 0;
  /** @type {number | undefined} The length of an event that it refused for good. It is still read, for others' events. */
  #refusedLength;
  #refusesReading = false;
  #checkFoundOwnEvent = false;
  /** @type {Set<string>} The authors heard on this connection. */
  #heardAuthors = new Set();
  /** @type {Set<string>} The ids of the hellos that have been heard. A repair may bring one again. */
  #heardHellos = new Set();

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

  /** Whether it has refused this device for good, and gets no more events. */
  get isDropped() {
    return this.#refusesReading || this.#refusedLength !== undefined;
  }

  /** Whether it has lately refused or lost an event. */
  get isBusy() {
    return performance.now() < this.#busyUntil;
  }

  get canWrite() {
    const isDue = performance.now() >= Math.max(this.#dueAt.refused, this.lastWritten + WAIT.between);
    return this.state === "ready" && !this.isDropped && !this.sending && isDue;
  }

  get #me() {
    return this.listener.authors()[0];
  }

  /** Connects, times out or checks the connection, whichever is due. */
  tick() {
    const now = performance.now();
    if (this.state === "closed") {
      const isDue = now >= Math.max(this.#dueAt.disconnected, this.#dueAt.unsubscribed);
      if (isDue && !this.#refusesReading && navigator.onLine) this.#open();
    } else if (now >= Math.min(...this.#deadlines.values())) {
      this.#onDisconnect();
    } else if (this.sending?.verifyAt !== undefined && now >= this.sending.verifyAt) {
      this.sending.verifyAt = undefined;
      this.#subscribe("verify", { authors: [this.sending.event.pubkey] });
    } else if (this.state === "ready" && !this.sending && now >= this.#dueAt.check) {
      this.#checkFoundOwnEvent = false;
      this.#dueAt.check = now + WAIT.check;
      this.#subscribe("check", { authors: [this.#me] });
    }
  }

  /** Starts afresh at the next tick. On another network or with another clock, neither socket nor refusal holds. */
  reset() {
    this.close();
    this.#failures = { disconnected: 0, unsubscribed: 0, refused: 0 };
    this.#dueAt = { disconnected: 0, unsubscribed: 0, refused: 0, check: 0 };
    this.#refusedLength = undefined;
    this.#refusesReading = false;
    this.problem = "";
  }

  /**
   * Allows another write if the next event is much smaller than the one that was refused for good.
   * @param {number} length Of its content.
   */
  reconsider(length) {
    if (length <= (this.#refusedLength ?? 0) * MUCH_SMALLER) this.#refusedLength = undefined;
  }

  close() {
    if (this.#socket) this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket?.close();
    this.#socket = this.sending = undefined;
    this.state = "closed";
    this.keepsHistory = this.hasPublished = false;
    this.storedCounters.clear();
    this.#heardAuthors.clear();
    this.#deadlines.clear();
  }

  /**
   * Publishes an event.
   * @param {NostrEvent} event
   * @param {number} counter
   */
  write(event, counter) {
    this.sending = { event, counter };
    this.lastWritten = performance.now();
    this.#expectAnswer("write");
    this.#send("EVENT", event);
  }

  #open() {
    this.state = "opening";
    this.#expectAnswer("open");
    try {
      const socket = new WebSocket(this.url);
      this.#socket = socket;
      const isCurrent = () => socket === this.#socket;
      /** @param {() => unknown} handle */
      const enqueue = (handle) => {
        this.#inbox = this.#inbox.then(() => (isCurrent() ? handle() : undefined)).catch(() => {});
      };
      socket.onclose = () => enqueue(() => this.#onDisconnect()); // after its last words, which may say why
      socket.onopen = () => {
        this.state = "catching up";
        this.#deadlines.delete("open");
        // Known devices are requested by key first, so that other events cannot crowd them out.
        this.#subscribe("known", { authors: this.listener.authors() });
        this.listener.onChange();
      };
      socket.onmessage = ({ data }) => {
        if (typeof data !== "string" || data.length > MAX_ENCRYPTED_LENGTH + 2000) return;
        enqueue(() => this.#onMessage(JSON.parse(data), isCurrent));
      };
    } catch {
      this.#onDisconnect();
    }
  }

  /**
   * Asks for the table's events. Only the subscription named "table" stays open after the stored ones.
   * @param {"known" | "table" | "check" | "verify"} name
   * @param {{authors?: string[], limit?: number}} filter
   */
  #subscribe(name, filter) {
    this.#expectAnswer(name);
    this.#send("REQ", name, { ...this.filter, ...filter });
  }

  /** @param {string} request */
  #expectAnswer(request) {
    this.#deadlines.set(request, performance.now() + WAIT.answer);
  }

  /** @param {...unknown} message */
  #send(...message) {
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
      const opened = await this.listener.onEvent(event);
      if (isCurrent()) this.#onEvent(name, event, opened);
    } else if (type === "EOSE" && this.#deadlines.delete(name)) {
      this.#onEndOfStoredEvents(name);
    } else if (type === "OK" && name === this.sending?.event.id) {
      this.#onWriteAnswer(this.sending, detail === true, parseRefusal(reason));
    } else if (type === "CLOSED" && (name === "table" || this.#deadlines.has(name))) {
      this.#onUnsubscribed(parseRefusal(detail)); // any other only confirms our own CLOSE
    }
    this.listener.onChange();
  }

  /**
   * Records a genuine event that the relay has sent.
   * @param {string} subscription
   * @param {NostrEvent} event
   * @param {OpenedEvent} opened
   */
  #onEvent(subscription, { id, pubkey, created_at }, { counter, isHello }) {
    if (pubkey === this.#me) {
      this.createdAt = Math.max(this.createdAt, Number(created_at) || 0);
      const isFromStorage = subscription !== "table" && this.#deadlines.has(subscription);
      if (isFromStorage) this.keepsHistory = this.#checkFoundOwnEvent = true;
    } else {
      // An older site says no hello, so a new author counts as one.
      const hasArrived = !this.#heardAuthors.has(pubkey) || (isHello && !this.#heardHellos.has(id));
      this.#heardAuthors.add(pubkey);
      if (isHello) this.#heardHellos.add(id);
      // With no history, whoever arrives has had nothing, so every snapshot has to be sent again.
      if (hasArrived && this.hasPublished && !this.keepsHistory) this.storedCounters.clear();
    }
    this.storedCounters.set(pubkey, Math.max(counter, this.storedCounters.get(pubkey) ?? 0));
    if (pubkey === this.sending?.event.pubkey && counter >= this.sending.counter) this.#onWriteConfirmed();
  }

  /**
   * Moves on once a subscription has sent all its stored events.
   * @param {string} subscription
   */
  #onEndOfStoredEvents(subscription) {
    if (subscription !== "table") this.#send("CLOSE", subscription);
    if (subscription === "known") {
      this.#subscribe("table", { limit: 100 });
    } else if (subscription === "table") {
      this.state = "ready";
      this.#readySince = performance.now();
      this.#dueAt.check = performance.now() + WAIT.check;
      if (this.storedCounters.has(this.#me) && !this.#failures.refused && !this.isDropped) this.problem = "";
    } else if (subscription === "verify" && this.sending?.verifyAt === undefined && !this.#deadlines.has("write")) {
      this.#onWriteFailed({ isPermanent: false, description: "accepts messages, but does not pass them on" });
    } else if (subscription === "check" && !this.#checkFoundOwnEvent) {
      this.#onOwnEventMissing();
    }
  }

  /** Handles a check that did not find this device's snapshot. */
  #onOwnEventMissing() {
    const isFirstCheck = performance.now() - this.#readySince < WAIT.check;
    if (this.keepsHistory) {
      this.storedCounters.clear(); // it has been wiped
    } else if (!isFirstCheck) {
      this.storedCounters.delete(this.#me); // so it is repeated now and then, for anyone whose hello was missed
    }
    this.keepsHistory = false;
  }

  /**
   * Handles the relay's OK message.
   * @param {NonNullable<Relay["sending"]>} sending
   * @param {boolean} isAccepted
   * @param {import("./refusals.js").Refusal} refusal
   */
  #onWriteAnswer(sending, isAccepted, refusal) {
    if (!this.#deadlines.delete("write")) return;
    const hasItAlready = ["duplicate", "replaced"].includes(refusal.prefix); // or a later one, as strfry says
    if (isAccepted || hasItAlready) sending.verifyAt = performance.now() + WAIT.echo;
    else this.#onWriteFailed(refusal);
  }

  #onWriteConfirmed() {
    if (this.sending?.event.pubkey === this.#me) {
      if (!this.hasPublished && !this.keepsHistory) this.#dueAt.check = performance.now() + WAIT.echo;
      this.hasPublished = true;
      this.#failures.refused = 0;
      this.problem = "";
    }
    this.sending = undefined;
    this.#deadlines.delete("write");
  }

  /**
   * Drops the relay, or leaves it alone for a while. What it thinks of another device's event does not drop it.
   * @param {{isPermanent: boolean, description: string}} refusal
   */
  #onWriteFailed({ isPermanent, description }) {
    if (!this.sending) return;
    const { pubkey, content } = this.sending.event;
    this.sending = undefined;
    if (pubkey === this.#me) this.problem = description;
    if (!isPermanent) {
      this.#backOff("refused");
      this.#busyUntil = performance.now() + WAIT.busy;
    } else if (pubkey === this.#me) {
      this.#refusedLength = content.length;
    }
  }

  /**
   * Handles the relay's refusing or ending a subscription.
   * @param {import("./refusals.js").Refusal} refusal
   */
  #onUnsubscribed({ isPermanent, description }) {
    this.problem = description;
    this.#refusesReading = isPermanent;
    this.#closeAndWait("unsubscribed");
  }

  #onDisconnect() {
    if (this.sending) this.#backOff("refused"); // some relays hang up instead of saying no
    this.#closeAndWait("disconnected");
    this.listener.onChange();
  }

  /**
   * Ends a failed connection. Earlier failures are forgotten only if it lasted, since a relay may end each at once.
   * @param {"disconnected" | "unsubscribed"} failure
   */
  #closeAndWait(failure) {
    const hasLasted = this.state === "ready" && performance.now() - this.#readySince >= WAIT.check;
    if (hasLasted) this.#failures.disconnected = this.#failures.unsubscribed = 0;
    this.close();
    this.#backOff(failure);
  }

  /**
   * Delays the next attempt. Each wait is twice the last, with jitter so that devices take turns.
   * @param {keyof typeof BACK_OFF} failure
   */
  #backOff(failure) {
    const [first, longest] = BACK_OFF[failure];
    const wait = Math.min(first * 2 ** this.#failures[failure]++, longest);
    this.#dueAt[failure] = performance.now() + wait * (0.75 + Math.random() / 2);
  }
}
