/** A phone at the table: its own copy of the site's session and storage modules, with as much browser as they need. */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { SourceTextModule } from "node:vm";

const PROJECT = new URL("../../", import.meta.url);
const RELEASED = "47d660f"; // the commit whose names VERSIONS.released has
const GAME = "game";
const CONFIG = { logLimit: 200, relays: [], privateFields: {}, secretSheets: [], runtime: { roller: {}, games: {} } };

/** Where each version's modules are read from, and what it calls the parts that are used here. */
export const VERSIONS = {
  released: {
    read: (path) => execFileSync("git", ["show", `${RELEASED}:roller/web/${path}`], { cwd: PROJECT, encoding: "utf8" }),
    sources: new Map(),
    codec: ["live-table/sealing.js", "Sealer"],
    start: ["live-table/session.js", "takeOver"],
    setValue: ["storage/device.js", "keepOnDevice"],
  },
  current: {
    read: (path) => readFileSync(new URL(`roller/web/${path}`, PROJECT), "utf8"),
    sources: new Map(),
    codec: ["live-table/encryption.js", "EventCodec"],
    start: ["live-table/session.js", "restartSession"],
    setValue: ["storage/device.js", "setDeviceValue"],
  },
};

/** Stands in for encryption and signing, which take real time. It answers to both versions' names. */
function plainCodec(table) {
  const wrap = async (text) => text;
  const unwrap = async ({ content }) => content;
  let signed = 0;
  const sign = async (content, created_at) => ({
    id: `${table.me}/${++signed}`,
    pubkey: table.me,
    created_at,
    content,
  });
  return { table, topic: "topic", encrypt: wrap, seal: wrap, decrypt: unwrap, open: unwrap, sign };
}

export class Device {
  hasJoined = false;
  isOnline = false;
  /** When it last joined or got its signal back. */
  onlineSince = 0;
  /** @type {Map<string, () => void>} The rolls that it has yet to show, by id, and whom to tell. */
  awaited = new Map();
  #version;
  #globals;
  #events = new EventTarget();
  #modules = new Map();
  #site = {};

  /**
   * @param {typeof VERSIONS.current} version
   * @param {unknown} WebSocket
   */
  constructor(version, WebSocket) {
    this.#version = version;
    this.#globals = {
      WebSocket,
      localStorage: this.#createStorage(),
      navigator: { onLine: true, locks: { request: async (_name, _options, run) => run() } },
      addEventListener: (type, listener) => this.#events.addEventListener(type, listener),
      document: { querySelector: () => ({ getAttribute: () => JSON.stringify(CONFIG) }) },
      fetch: async () => null,
      HTMLElement: class {},
      location: { hash: "" },
    };
  }

  async load() {
    const { codec, start, setValue } = this.#version;
    const wanted = {
      ...{ codec, start, setValue },
      addToLog: ["storage/records.js", "addToLog"],
      readScene: ["storage/scenes.js", "readScene"],
      changeScene: ["storage/scenes.js", "changeScene"],
    };
    for (const [name, [path, exported]] of Object.entries(wanted)) {
      const module = this.#module(path);
      if (module.status === "unlinked") {
        await module.link((specifier, { identifier }) => this.#module(posix.join(identifier, "..", specifier)));
      }
      await module.evaluate();
      this.#site[name] = module.namespace[exported];
    }
    this.#site.codec.for = async (table) => plainCodec(table);
  }

  /**
   * @param {string} me
   * @param {string[]} relays
   */
  join(me, relays) {
    this.#site.setValue("table", { game: GAME, gm: "gm", me, relays });
    this.#site.start();
    this.hasJoined = this.isOnline = true;
    this.onlineSince = performance.now();
  }

  /** @param {boolean} isOnline */
  setSignal(isOnline) {
    this.isOnline = this.#globals.navigator.onLine = isOnline;
    if (isOnline) this.onlineSince = performance.now();
    this.#events.dispatchEvent(new Event(isOnline ? "online" : "offline"));
  }

  /**
   * Logs a public roll. A hit also changes the scene.
   * @param {string} id
   * @param {boolean} isHit
   */
  roll(id, isHit) {
    const { addToLog, setValue, readScene, changeScene } = this.#site;
    const words = { game: GAME, who: "", what: "Attack", verdict: "Hit", against: "", lines: [], dice: [] };
    addToLog({ version: 2, id, time: Date.now(), ...words, typed: false, again: null, undo: null, undone: false });
    setValue(`table-roll:${id}`, { changed: Date.now() });
    const damage = readScene(GAME)?.fields.damage ?? 0;
    if (isHit) changeScene(GAME, { damage: [damage, damage + 1] });
  }

  /** Compiles a module, in which the browser's globals are this device's own. */
  #module(path) {
    if (!this.#modules.has(path)) {
      const { sources, read } = this.#version;
      if (!sources.has(path)) sources.set(path, read(path));
      const source = `const { ${Object.keys(this.#globals)} } = import.meta.globals; ${sources.get(path)}`;
      const url = `https://site.invalid/assets/roller/hash/${path}`;
      const initializeImportMeta = (meta) => Object.assign(meta, { url, globals: this.#globals });
      this.#modules.set(path, new SourceTextModule(source, { identifier: path, initializeImportMeta }));
    }
    return this.#modules.get(path);
  }

  /** Makes a localStorage that notices when a roll enters the log of the others' rolls, which the page shows. */
  #createStorage() {
    const items = Object.create(null);
    const methods = {
      getItem: (key) => items[key] ?? null,
      removeItem: (key) => delete items[key],
      setItem: (key, text) => {
        items[key] = text;
        if (!key.endsWith(":heard-log")) return;
        for (const [id, onShown] of this.awaited) {
          if (!text.includes(`"id":"${id}-`)) continue;
          this.awaited.delete(id);
          onShown();
        }
      },
    };
    return Object.setPrototypeOf(items, methods);
  }
}
