/** The keys of `localStorage` under one prefix. Where storage is blocked they read as empty, and `put` says why. */

export class PrefixedStorage {
  /** @param {string} prefix */
  constructor(prefix) {
    this.prefix = prefix;
  }

  /**
   * Reads a key's text.
   * @param {string} key
   */
  get(key) {
    try {
      return localStorage.getItem(this.prefix + key);
    } catch {
      return null;
    }
  }

  /**
   * Writes a key's text.
   * @param {string} key
   * @param {string | null} text Null removes it.
   * @returns {"" | "full" | "blocked"} Why it was not stored.
   */
  put(key, text) {
    try {
      if (text === null) localStorage.removeItem(this.prefix + key);
      else localStorage.setItem(this.prefix + key, text);
      return "";
    } catch (error) {
      return /** @type {Error} */ (error).name === "QuotaExceededError" ? "full" : "blocked";
    }
  }

  keys() {
    try {
      const mine = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
      return mine.map((key) => key.slice(this.prefix.length));
    } catch {
      return [];
    }
  }

  /**
   * Listens for other tabs' writes.
   * @param {(key: string, text: string | null) => void} listener
   */
  listen(listener) {
    addEventListener("storage", ({ key, newValue }) => {
      if (key?.startsWith(this.prefix)) listener(key.slice(this.prefix.length), newValue);
    });
  }
}
