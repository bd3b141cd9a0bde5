/** The controls of a list's filters. None has a name, so a sheet around them does not take them for its fields. */

import { createElement } from "../../page/dom.js";

/** @typedef {import("./filters.js").ColumnFilter} ColumnFilter */

const MOST_CHIPS = 12;
const LONGEST_CHIP = 24;
const LONGEST_CHOICE = 60;

/** A `search` box, and a `panel` of each column's filters with the button that unfolds it. */
export class FilterControls {
  /** @type {(() => void)[]} Each brings one control up to date. */
  #updates = [];
  #filters;
  #changed;

  /**
   * @param {import("./filters.js").Filters} filters
   * @param {string} searchLabel
   * @param {() => void} onchange
   */
  constructor(filters, searchLabel, onchange) {
    this.#filters = filters;
    this.#changed = () => {
      this.update();
      onchange();
    };
    this.search = this.#textBox(filters, "text", { ariaLabel: searchLabel, placeholder: searchLabel });
    const groups = filters.columns.slice(1).flatMap((filter) => this.#group(filter));
    this.panel = createElement("div", { className: "r-filters" }, ...groups);
    this.toggle = createElement("button", { type: "button", className: "r-button", hidden: !groups.length });
    this.toggle.onclick = () => this.unfold(Boolean(this.panel.hidden));
    this.unfold(false);
    this.update();
  }

  /** How many columns are filtered. */
  get count() {
    return this.#filters.columns.filter((filter) => filter.isSet).length;
  }

  /** @param {boolean} isOpen */
  unfold(isOpen) {
    this.panel.hidden = !isOpen || Boolean(this.toggle.hidden);
    this.toggle.ariaExpanded = String(isOpen);
  }

  /** Shows the filters as they now are. */
  update() {
    for (const update of this.#updates) update();
    this.toggle.textContent = this.count ? `Filters (${this.count})` : "Filters";
  }

  /**
   * Returns a column's controls under its label, or nothing if it cannot be narrowed.
   * @param {ColumnFilter} filter
   */
  #group(filter) {
    const { label, choices, numbers } = filter.column;
    const longest = Math.max(...choices.map((choice) => choice.length));
    /** @type {HTMLElement[]} */
    const controls = [];
    if (choices.length <= MOST_CHIPS && longest <= LONGEST_CHIP) {
      controls.push(...choices.map((choice) => this.#chip(filter, choice)));
    } else if (longest <= LONGEST_CHOICE) {
      controls.push(this.#menu(filter));
    }
    if (numbers && new Set(numbers.filter(Number.isFinite)).size > 1) controls.push(this.#range(filter));
    if (!controls.length) return [];
    const caption = createElement("span", { className: "r-caption", ariaHidden: "true" }, label);
    const holder = createElement("div", { className: "r-field" }, ...controls);
    return [createElement("div", { role: "group", ariaLabel: label }, caption, holder)];
  }

  /**
   * @param {ColumnFilter} filter
   * @param {string} value
   */
  #chip(filter, value) {
    const chip = createElement("button", { type: "button", className: "r-button r-list-chip" }, value);
    chip.dataset.quick = "";
    chip.onclick = () => {
      if (!filter.values.delete(value)) filter.values.add(value);
      this.#changed();
    };
    this.#updates.push(() => chip.setAttribute("aria-pressed", String(filter.values.has(value))));
    return chip;
  }

  /** @param {ColumnFilter} filter */
  #menu(filter) {
    const options = filter.column.choices.map((choice) => new Option(choice, choice));
    const menu = createElement("select", { ariaLabel: filter.column.label }, new Option("Any", ""), ...options);
    menu.onchange = () => {
      filter.values = new Set(menu.value ? [menu.value] : []);
      this.#changed();
    };
    this.#updates.push(() => {
      menu.value = [...filter.values][0] ?? "";
    });
    return menu;
  }

  /** @param {ColumnFilter} filter */
  #range(filter) {
    const { label, numbers } = filter.column;
    // A keypad has no slash and no minus.
    const inputMode = numbers?.some((number) => number < 0 || number % 1) ? "text" : "numeric";
    const min = this.#textBox(filter, "min", { ariaLabel: `${label} from`, placeholder: "from", inputMode });
    const max = this.#textBox(filter, "max", { ariaLabel: `${label} to`, placeholder: "to", inputMode });
    return createElement("span", { className: "r-list-range" }, min, "–", max);
  }

  /**
   * Creates a box that edits one text of an object.
   * @template {string} Key
   * @param {Record<Key, string>} holder
   * @param {Key} key
   * @param {Record<string, unknown>} properties
   */
  #textBox(holder, key, properties) {
    const box = createElement("input", { type: "text", autocomplete: "off", spellcheck: false, ...properties });
    box.oninput = () => {
      holder[key] = box.value;
      this.#changed();
    };
    this.#updates.push(() => {
      if (box.value !== holder[key]) box.value = holder[key];
    });
    return box;
  }
}
