/** Relays that speak NIP-01 in memory, and the sockets that lead to them. */

/** The least and the most milliseconds that a message takes, each way. */
const LATENCY = [40, 200];
const EVENTS_A_MINUTE = 6;

/**
 * @typedef {"sound" | "limited" | "forgetful" | "refusing" | "discarding"} Behaviour
 * A limited relay counts the whole table's events together, as it would for a table on one Wi-Fi.
 */

export class SimulatedRelay {
  /** How many events it has been sent, and how many of them it has refused. */
  sent = 0;
  refused = 0;
  /** @type {Map<object, Map<string, {authors?: string[]}>>} Each socket's filters, by subscription. */
  subscriptions = new Map();
  #events = new Map();
  #acceptedAt = [];

  /** @param {Behaviour} behaviour */
  constructor(behaviour) {
    this.behaviour = behaviour;
  }

  /**
   * Handles a client's message.
   * @param {{deliver: (...message: unknown[]) => void}} socket
   * @param {any[]} message
   */
  receive(socket, [type, subject, filter]) {
    if (type === "EVENT") {
      this.#onEvent(socket, subject);
    } else if (type === "CLOSE") {
      this.subscriptions.get(socket)?.delete(subject);
    } else if (type === "REQ") {
      this.subscriptions.get(socket)?.set(subject, filter);
      for (const event of this.#events.values()) {
        if (matches(filter, event)) socket.deliver("EVENT", subject, event);
      }
      socket.deliver("EOSE", subject);
    }
  }

  #onEvent(sender, event) {
    const reason = this.#reasonToRefuse(event);
    this.sent += 1;
    if (reason) this.refused += 1;
    sender.deliver("OK", event.id, !reason, reason);
    if (reason || this.behaviour === "discarding") return;
    this.#acceptedAt.push(performance.now());
    if (this.behaviour !== "forgetful") this.#events.set(event.pubkey, event);
    for (const [socket, filters] of this.subscriptions) {
      for (const [name, filter] of filters) {
        if (matches(filter, event)) socket.deliver("EVENT", name, event);
      }
    }
  }

  #reasonToRefuse({ id, pubkey, created_at }) {
    if (this.behaviour === "refusing") return "blocked: not on the list";
    const isOverLimit = performance.now() - this.#acceptedAt.at(-EVENTS_A_MINUTE) < 60_000;
    if (this.behaviour === "limited" && isOverLimit) return "rate-limited: slow down";
    const stored = this.#events.get(pubkey);
    return stored && stored.id !== id && stored.created_at >= created_at ? "replaced: a later one is stored" : "";
  }
}

const matches = ({ authors }, { pubkey }) => !authors || authors.includes(pubkey);

/**
 * Makes a stand-in for WebSocket. Messages are delayed, and stay in order.
 * @param {Map<string, SimulatedRelay>} relays By address.
 * @param {import("./clock.js").Clock} clock
 */
export function socketClass(relays, clock) {
  return class {
    #relay;
    #lastArrival = { up: 0, down: 0 };

    constructor(url) {
      this.#relay = relays.get(url);
      this.#carry("up", () => {
        this.#relay.subscriptions.set(this, new Map());
        this.#carry("down", () => this.onopen?.());
      });
    }

    send(text) {
      this.#carry("up", () => this.#relay.receive(this, JSON.parse(text)));
    }

    deliver(...message) {
      this.#carry("down", () => this.onmessage?.({ data: JSON.stringify(message) }));
    }

    close() {
      this.#carry("up", () => this.#relay.subscriptions.delete(this));
    }

    #carry(direction, arrive) {
      const [least, most] = LATENCY;
      const arrival = clock.now + least + Math.random() * (most - least);
      this.#lastArrival[direction] = Math.max(this.#lastArrival[direction], arrival);
      clock.at(this.#lastArrival[direction], arrive);
    }
  };
}
