/** A fake clock, fake Nostr relays and a codec with no encryption, so that a live table's timing can be tested exactly. */
import "./browser.js";

let now = 0;
let lastTimerId = 0;
/** @type {Map<number, {at: number, run: () => void}>} */
const timers = new Map();
const settle = () => new Promise(setImmediate);

Object.defineProperty(globalThis, "performance", { value: { now: () => now } });
Object.defineProperty(globalThis, "navigator", {
  value: { onLine: true, locks: { request: async (_name, _options, run) => run() } },
});
globalThis.setTimeout = (run, delay = 0) => {
  timers.set(++lastTimerId, { at: now + delay, run });
  return lastTimerId;
};
globalThis.clearTimeout = (id) => timers.delete(id);
Math.random = () => 0.5; // no jitter

/** Moves the clock on, and runs each timer and whatever it starts. */
export async function advance(milliseconds) {
  const end = now + milliseconds;
  for (;;) {
    await settle();
    const [next] = [...timers].filter(([, { at }]) => at <= end).sort(([, a], [, b]) => a.at - b.at);
    if (!next) break;
    const [id, { at, run }] = next;
    timers.delete(id);
    now = at;
    run();
  }
  now = end;
}

/** Moves the clock on, and calls `tick` every 100 ms. */
export async function runFor(milliseconds, ticking) {
  for (let elapsed = 0; elapsed < milliseconds; elapsed += 100) {
    await ticking.tick();
    await advance(100);
  }
}

const servers = new Map();

/**
 * A relay. Its `mode` is "up", "down", "silent" (it stays connected and says nothing), "limited" (it refuses, with its
 * `reason`), "forgetful" (it passes events on and stores none) or "discarding" (it answers OK and does nothing).
 */
export class FakeRelay {
  url = `ws://127.0.0.1/${servers.size}`;
  mode = "up";
  reason = "rate-limited: slow down";
  /** Whether an event is passed to the connection that it came from, too. */
  echoes = true;
  /** The reason to refuse a subscription with, by its name. */
  closes = {};
  /** The latest event of each author. */
  events = new Map();
  /** The time of each attempt to connect. */
  connections = [];
  /** Each event that was sent to it, with its time, whether or not it was accepted. */
  writes = [];
  sockets = new Set();

  constructor() {
    servers.set(this.url, this);
  }

  /** The snapshot that it stores for an author. */
  snapshotOf(author) {
    return JSON.parse(this.events.get(author)?.content ?? "null");
  }

  /** Stores an event, and passes it to the subscribers. */
  publish(event, sender) {
    if (this.mode !== "forgetful") this.events.set(event.pubkey, event);
    for (const socket of this.sockets) {
      if (socket.isSubscribed && (this.echoes || socket !== sender)) socket.deliver("EVENT", "table", event);
    }
  }

  receive(socket, [type, subject, filter]) {
    if (type === "EVENT") this.writes.push({ at: now, event: subject });
    if (this.mode === "silent") return;
    if (type === "REQ" && subject in this.closes) {
      socket.deliver("CLOSED", subject, this.closes[subject]);
    } else if (type === "REQ") {
      for (const event of this.events.values()) {
        if (!filter.authors || filter.authors.includes(event.pubkey)) socket.deliver("EVENT", subject, event);
      }
      socket.deliver("EOSE", subject);
      if (subject === "table") socket.isSubscribed = true;
    } else if (type === "CLOSE") {
      socket.deliver("CLOSED", subject, "");
    } else if (this.mode === "limited") {
      socket.deliver("OK", subject.id, false, this.reason);
    } else {
      socket.deliver("OK", subject.id, true, "");
      if (this.mode !== "discarding") this.publish(subject, socket);
    }
  }
}

globalThis.WebSocket = class {
  constructor(url) {
    this.server = servers.get(url);
    this.server.connections.push(now);
    queueMicrotask(() => {
      if (this.server.mode === "down") return this.onclose?.();
      this.server.sockets.add(this);
      this.onopen?.();
    });
  }

  send(text) {
    this.server.receive(this, JSON.parse(text));
  }

  deliver(...message) {
    queueMicrotask(() => this.onmessage?.({ data: JSON.stringify(message) }));
  }

  close() {
    this.server.sockets.delete(this);
  }
};

let lastEventId = 0;

export const snapshot = (counter, others = {}) => ({
  ...{ protocol: 1, version: 2, counter, edition: "", rolls: [], requests: [] },
  ...others,
});

export const eventOf = (pubkey, content, created_at = 1) => ({ id: `${++lastEventId}`, pubkey, created_at, content });

/** Stands in for EventCodec, whose cryptography takes real time. */
export const plainCodec = (table) => ({
  table,
  topic: "topic",
  encrypt: async (text) => text,
  decrypt: async ({ content }) => content,
  sign: async (content, createdAt) => eventOf(table.me, content, createdAt),
});

/** The gaps between times. */
export const gaps = (times) => times.slice(1).map((time, index) => time - times[index]);
