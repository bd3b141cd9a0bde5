/** A simulated clock and seeded chance. They replace the process's own, so that an hour takes seconds and repeats. */

const START = Date.UTC(2026, 0, 1);

/**
 * Makes a seeded stand-in for Math.random: the Park-Miller generator.
 * @param {number} seed
 */
export function seededRandom(seed) {
  const modulus = 2 ** 31 - 1;
  let state = (seed * 1_000_003) % modulus;
  return () => {
    state = (state * 48_271) % modulus;
    return state / modulus;
  };
}

export class Clock {
  now = 0;
  #lastId = 0;
  /** @type {Map<number, {at: number, run: () => void}>} */
  #timers = new Map();

  /** Makes this the clock that all code in the process sees. */
  install() {
    performance.now = () => this.now;
    Date.now = () => START + Math.floor(this.now);
    globalThis.setTimeout = (run, delay = 0) => this.at(this.now + delay, run);
    globalThis.clearTimeout = (id) => this.#timers.delete(id);
  }

  /**
   * Schedules a call, and returns its id.
   * @param {number} time In milliseconds.
   * @param {() => void} run
   */
  at(time, run) {
    this.#timers.set(++this.#lastId, { at: Math.ceil(time), run });
    return this.#lastId;
  }

  /**
   * Runs every timer up to a time, each with the promises that it starts.
   * @param {number} end
   */
  async runUntil(end) {
    for (;;) {
      await new Promise(setImmediate);
      let [nextId, next] = [0, { at: Number.POSITIVE_INFINITY }];
      for (const [id, timer] of this.#timers) {
        if (timer.at < next.at) [nextId, next] = [id, timer];
      }
      if (next.at > end) return;
      this.#timers.delete(nextId);
      this.now = next.at;
      next.run();
    }
  }
}
