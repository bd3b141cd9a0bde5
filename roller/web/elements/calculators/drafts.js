/**
 * The workbench's drafts. All tabs share one list, and each tab remembers which text it is editing.
 * A tab overwrites only text that it wrote itself. So a draft that it found in the list stays there when it is changed.
 */

import { getSavedValues, getTabValue, setTabValue, updateSavedValues } from "./saved-values.js";

/**
 * @typedef {object} OpenDraft
 * @property {string} text
 * @property {string} from The starting point that it began as, if any.
 * @property {boolean} isOwn Whether this tab wrote it.
 */

const ID = "workbench";

export class Drafts {
  /** @type {OpenDraft} */
  #open;
  #stockTexts;
  #tabKey;

  /**
   * Opens the draft that this tab was editing, or else the latest of any tab.
   * @param {string[]} stockTexts What the editor starts with, then the starting points. These are nobody's draft.
   * @param {string} tabKey
   */
  constructor(stockTexts, tabKey) {
    this.#stockTexts = stockTexts;
    this.#tabKey = tabKey;
    const { block = stockTexts[0], from = "" } = getSavedValues(ID);
    this.#open = /** @type {OpenDraft | undefined} */ (getTabValue(tabKey)) ?? { text: block, from, isOwn: false };
  }

  get text() {
    return this.#open.text;
  }

  /** Whether the open text is someone's work. */
  get isDraft() {
    return this.#isDraft(this.text);
  }

  /** The drafts that are not open, in the order in which they come back. */
  get others() {
    const { block = "", from, earlier = "", more = "[]" } = getSavedValues(ID);
    const setAside = [earlier, ...parseList(more)];
    const all = from ? [...setAside, block] : [block, ...setAside];
    return [...new Set(all)].filter((text) => text !== this.text && this.#isDraft(text));
  }

  /**
   * Saves what was typed.
   * @param {string} text
   */
  edit(text) {
    const { isOwn, from } = this.#open;
    this.#save({ text, from, isOwn: true }, isOwn ? this.others : [this.text, ...this.others]);
  }

  /**
   * Opens a starting point or a link's text, and sets the open draft aside.
   * @param {string} text
   * @param {string} from
   */
  open(text, from = "") {
    // A starting point with a word changed must not push aside what the host wrote themselves.
    const others = this.#open.from ? [...this.others, this.text] : [this.text, ...this.others];
    this.#save({ text, from, isOwn: !others.includes(text) }, others);
  }

  /** Opens the next draft, and puts the open one last. */
  openNext() {
    const [next = this.text, ...rest] = this.others;
    this.#save({ text: next, from: "", isOwn: false }, [...rest, this.text]);
  }

  /** Deletes the open draft, and opens the next. */
  delete() {
    const [next = this.#stockTexts[0], ...rest] = this.others;
    this.#save({ text: next, from: "", isOwn: false }, rest);
  }

  /** @param {string} text */
  #isDraft(text) {
    return text !== "" && !this.#stockTexts.includes(text);
  }

  /**
   * @param {OpenDraft} open
   * @param {string[]} others
   */
  #save(open, others) {
    const [earlier = "", ...more] = new Set(others.filter((text) => text !== open.text && this.#isDraft(text)));
    this.#open = open;
    updateSavedValues(ID, { block: open.text, from: open.from, earlier, more: JSON.stringify(more) });
    setTabValue(this.#tabKey, open);
  }
}

/**
 * Parses a JSON list of texts. An imported file may have put anything there.
 * @param {string} json
 */
function parseList(json) {
  try {
    return [...JSON.parse(json)].filter(Boolean).map(String);
  } catch {
    return [];
  }
}
