/** As much of a browser as the storage modules need. Import it before them. */

let items = Object.create(null);
const methods = {
  getItem: (key) => items[key] ?? null,
  removeItem: (key) => delete items[key],
  setItem(key, text) {
    const size =
      browser.room < Number.POSITIVE_INFINITY
        ? Object.entries({ ...items, [key]: text })
            .flat()
            .join("").length
        : 0;
    if (size > browser.room) throw new DOMException("Full", "QuotaExceededError");
    items[key] = text;
  },
};
const events = new EventTarget();
export const config = {
  logLimit: 5,
  relays: [],
  privateFields: {},
  publicSheets: [],
  secretSheets: [],
  runtime: { roller: {}, games: {} },
};

export const browser = {
  room: Number.POSITIVE_INFINITY,
  get items() {
    return items;
  },
  /** From here on it is another device, with this storage. */
  useStorage(storage) {
    items = storage;
    globalThis.localStorage = new Proxy(items, { get: (_, name) => methods[name] });
  },
  clear() {
    browser.room = Number.POSITIVE_INFINITY;
    for (const key in items) delete items[key];
  },
  /** Writes as another tab would, over whatever is there. */
  async writeElsewhere(key, text) {
    items[key] = text;
    events.dispatchEvent(Object.assign(new Event("storage"), { key, newValue: text }));
    await new Promise(setImmediate);
  },
};

const element = () => ({ append() {}, querySelector() {}, remove() {}, dataset: {} });
const later = setTimeout;
Object.assign(globalThis, {
  localStorage: new Proxy(items, { get: (_, name) => methods[name] }),
  addEventListener: events.addEventListener.bind(events),
  location: { hash: "" },
  HTMLElement: class {},
  document: {
    querySelector: () => ({ getAttribute: () => JSON.stringify(config), after() {} }),
    createElement: element,
    body: element(),
  },
  setTimeout: (...details) => later(...details).unref(), // or a test would wait for every timer that storage sets
});

export const entry = (id, others = {}) => ({
  ...{ version: 2, id, time: 1, game: "", who: "", what: id, verdict: "", lines: [], dice: [] },
  ...{ typed: false, again: null, against: "", undo: null, undone: false, ...others },
});

/** Imports a module of roller/web/, once the stand-ins above are in place. */
export const importWeb = (path) => import(`../../roller/web/${path}.js`);
