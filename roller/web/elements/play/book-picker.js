/** "Add from the book": the entries that can be added to one of a sheet's lists, with a list's filters. */

import { createElement, queryOne } from "../../page/dom.js";
import { markSecret } from "../../page/secrets.js";
import { whenReady } from "../common/taps.js";
import { describeColumn } from "../lists/columns.js";
import { FilterControls } from "../lists/filter-controls.js";
import { Filters } from "../lists/filters.js";

/** @typedef {BookEntry & {facts?: Record<string, string>}} OfferedEntry */
/** @typedef {import("../common/python-element.js").PythonElement} PythonElement */

const MOST_AT_ONCE = 12;
const MOST_SHOWN = 60;

/**
 * Returns the entries that the page was built with for one list, and the labels of its fields.
 * @param {HTMLElement} page
 * @param {string} list
 * @returns {{entries: OfferedEntry[], labels: Values}}
 */
function bookOf(page, list) {
  return JSON.parse(page.dataset.books ?? "{}")[list] ?? { entries: [], labels: {} };
}

/**
 * Returns a list's entries as a row is made from them, without what is only there to filter by.
 * @param {HTMLElement} page
 * @param {string} list
 * @returns {BookEntry[]}
 */
export function bookEntries(page, list) {
  return bookOf(page, list).entries.map(({ facts, ...entry }) => entry);
}

/** @param {OfferedEntry} entry */
const valuesOf = ({ fields, facts }) => ({ ...fields, ...facts });

/**
 * Returns a field's label on the sheet. Any other fact is labelled as on its page: "CR" for `cr`, or "Hit dice".
 * @param {string} name
 * @param {Values} labels
 */
function labelOf(name, labels) {
  if (Object.hasOwn(labels, name)) return labels[name];
  const words = name.replace(/[-_]/g, " ");
  return words.length < 3 ? words.toUpperCase() : words[0].toUpperCase() + words.slice(1);
}

/**
 * Creates the filters of these entries: by name, and by each of their values.
 * @param {OfferedEntry[]} entries
 * @param {Values} labels
 */
function filtersOf(entries, labels) {
  const values = entries.map(valuesOf);
  const names = entries.map(({ name }) => [name]);
  const columns = [...new Set(values.flatMap(Object.keys))].map((field) => {
    const cells = values.map((own) => (Object.hasOwn(own, field) ? [own[field]] : []));
    return describeColumn(labelOf(field, labels), cells);
  });
  const nameColumn = describeColumn("Name", names);
  return new Filters([nameColumn, ...columns], [nameColumn]);
}

/**
 * Creates the button that adds one entry.
 * @param {OfferedEntry} entry
 * @param {Values} labels
 * @param {Record<string, string | number>} data What the page's `add` action needs.
 */
function entryButton(entry, labels, data) {
  const figures = Object.entries(valuesOf(entry)).map(([field, value]) => `${labelOf(field, labels)} ${value}`);
  const name = createElement("bdi", {}, entry.name);
  const button = createElement(
    "button",
    { type: "button" },
    name,
    " ",
    createElement("small", {}, figures.join(" · ")),
  );
  markSecret(button, entry.secret);
  Object.assign(button.dataset, data, { quick: "" });
  return button;
}

/**
 * Opens or closes the picker. It stays open after a choice, so that other entries can be added.
 * @param {PythonElement} page
 * @param {HTMLElement} button
 */
export function toggleBookPicker(page, button) {
  const list = button.dataset.group ?? "";
  const place = queryOne(button.closest("section") ?? page, ".r-book");
  if (place.firstChild) return place.replaceChildren();
  const { entries, labels } = bookOf(page, list);
  const filters = filtersOf(entries, labels);
  const found = createElement("div", { className: "r-book-entries" });
  const counts = Array.from({ length: MOST_AT_ONCE }, (_, at) => new Option(`× ${at + 1}`, String(at + 1)));
  const howMany = createElement("select", { ariaLabel: "How many to add" }, ...counts);

  const choiceFor = (/** @type {number} */ index) => {
    const choice = entryButton(entries[index], labels, { group: list, entry: index });
    choice.onclick = () => {
      const count = howMany.value;
      howMany.value = "1";
      whenReady(page, () => {
        choice.dataset.count = count;
        return page.actions.add(choice);
      });
    };
    return choice;
  };
  const show = (most = MOST_SHOWN) => {
    const matching = filters.apply([...entries.keys()]);
    const nothing = entries.length ? "Nothing in the book matches." : "The entries come with the built site.";
    found.replaceChildren(...matching.slice(0, most).map(choiceFor));
    if (!matching.length) found.append(createElement("p", { className: "r-note" }, nothing));
    if (matching.length > most) {
      const onclick = () => show(matching.length);
      found.append(createElement("button", { type: "button", onclick }, `Show all ${matching.length}`));
    }
  };
  const { search, toggle, panel } = new FilterControls(filters, "Search the book", () => {
    show();
    found.scrollTop = 0;
  });
  search.onkeydown = ({ key }) => {
    if (key === "Enter") found.querySelector("button")?.click();
  };
  const close = createElement(
    "button",
    { type: "button", className: "r-quiet", onclick: () => place.replaceChildren() },
    "Close",
  );
  place.append(createElement("div", { className: "r-field r-list-bar" }, search, howMany, toggle, close), panel, found);
  show();
  search.focus({ preventScroll: true });
  place.scrollIntoView({ block: "nearest" });
}
