/** Rolls a table. Each page carries only its own tables, so one that a result leads to is fetched from its page. */
import { getDeviceValue, setDeviceValue } from "../storage/device.js";
import { callPython } from "./python.js";
import { editionKey, siteUrl } from "./site.js";

/** @type {Map<string, Map<string, string>>} Other pages' tables by id, as JSON text. */
const fetched = new Map();

/** @type {Promise<Reply<"table"> | null>} */
let lastRoll = Promise.resolve(null);

/**
 * Rolls a table. Any table on the way whose repeats are off is drawn from as a deck.
 * @param {PythonRequest<"table">} request
 * @returns {Promise<Reply<"table"> | null>}
 */
export function rollTable(request) {
  // One at a time, or two quick taps could be dealt the same row.
  const roll = () => rollAndFetch(request);
  lastRoll = lastRoll.then(roll, roll);
  return lastRoll;
}

/**
 * Returns the key under which a table's deck is stored.
 * @param {string} address
 */
export const deckKey = (address) => editionKey(/** @type {const} */ (`deck:${address}`));

/**
 * Returns a table's deck. Once the table's rows have changed, none counts as dealt.
 * @param {string} address
 * @param {string} json The table.
 * @returns {DeckState}
 */
export function deckState(address, json) {
  const deck = getDeviceValue(deckKey(address));
  const rowsHash = [...json].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) | 0, 0);
  const isCurrent = deck?.edition === rowsHash && Array.isArray(deck.dealt);
  return isCurrent ? deck : { on: Boolean(deck?.on), dealt: [], edition: rowsHash };
}

/**
 * Rolls a table, fetching each further table that Python asks for.
 * @param {PythonRequest<"table">} request
 * @returns {Promise<Reply<"table"> | null>}
 */
async function rollAndFetch(request) {
  const tables = { ...request.tables };
  /** @type {Record<string, number[]>} */
  const decks = {};
  // With one seed throughout, asking again throws the same dice up to the table that was missing.
  const seed = request.seed ?? (crypto.getRandomValues(new Uint32Array(1))[0] ?? 0) + 1;
  for (let address = request.table; ; ) {
    try {
      tables[address] ??= await tableAt(address);
    } catch (error) {
      const unreachable = "The page with that table could not be loaded. Check your connection, and roll again.";
      return { errors: { "": error instanceof RangeError ? error.message : unreachable } };
    }
    const deck = deckState(address, tables[address]);
    if (deck.on) decks[address] = deck.dealt;
    const reply = await callPython({ ...request, tables, decks, seed });
    for (const [drawnFrom, now] of Object.entries(reply?.decks ?? {})) {
      setDeviceValue(deckKey(drawnFrom), { ...deckState(drawnFrom, tables[drawnFrom]), ...now });
    }
    if (!reply?.needs || reply.needs in tables) return reply;
    address = reply.needs;
  }
}

/**
 * Returns the JSON of the table at an address.
 * @param {string} address
 */
async function tableAt(address) {
  const url = siteUrl(String(address));
  const tables = url && (url.pathname === location.pathname ? tablesIn(document) : await fetchTables(url.pathname));
  const table = url && tables?.get(decodeURIComponent(url.hash.slice(1)));
  if (!table) throw new RangeError("That table has been moved or changed. Roll it from its own page.");
  return table;
}

/**
 * Fetches a page's tables, once.
 * @param {string} path
 */
async function fetchTables(path) {
  if (!fetched.has(path)) {
    const response = await fetch(path);
    if (response.status === 404) return null;
    if (!response.ok) throw new Error(response.statusText);
    fetched.set(path, tablesIn(new DOMParser().parseFromString(await response.text(), "text/html")));
  }
  return fetched.get(path);
}

/**
 * Returns a page's tables by id.
 * @param {Document} page
 */
function tablesIn(page) {
  return new Map(
    [...page.querySelectorAll("[data-rows]")].map((each) => [each.id, each.getAttribute("data-rows") ?? ""]),
  );
}
