/** "Add from the book": a searchable list of the entries that can be added to one of a sheet's lists. */

import { createElement, queryOne } from "../../page/dom.js";

/**
 * Lowers the case and removes accents, for matching.
 * @param {string} text
 */
const normalize = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/**
 * Returns the entries that the page was built with for one list.
 * @param {HTMLElement} page
 * @param {string} list
 * @returns {BookEntry[]}
 */
export function bookEntries(page, list) {
  return JSON.parse(page.dataset.books ?? "{}")[list] ?? [];
}

/**
 * Opens or closes the picker. It stays open after a choice, so that several entries can be added.
 * @param {HTMLElement} page
 * @param {HTMLElement} button
 */
export function toggleBookPicker(page, button) {
  const list = button.dataset.group ?? "";
  const place = queryOne(button.closest("section") ?? page, ".r-book");
  if (place.firstChild) return place.replaceChildren();
  const entries = bookEntries(page, list);
  const found = createElement("div", { className: "r-book-entries" });
  const search = createElement("input", { type: "text", ariaLabel: "Search the book", placeholder: "Search the book" });
  const choices = entries.map(({ name, fields }, index) => {
    const figures = Object.entries(fields).map(([field, value]) => `${field.replaceAll("_", " ")} ${value}`);
    const choice = createElement(
      "button",
      { type: "button" },
      createElement("bdi", {}, name),
      " ",
      createElement("small", {}, figures.join(" · ")),
    );
    Object.assign(choice.dataset, { action: "add", group: list, entry: index, quick: "" });
    return { choice, words: normalize(name) };
  });
  const show = () => {
    const wanted = normalize(search.value).split(/\s+/);
    const matching = choices.filter(({ words }) => wanted.every((word) => words.includes(word)));
    const nothing = entries.length ? "Nothing in the book has that name." : "The entries come with the built site.";
    found.replaceChildren(...matching.map(({ choice }) => choice));
    if (!matching.length) found.append(createElement("p", { className: "r-note" }, nothing));
  };
  search.oninput = show;
  search.onkeydown = ({ key }) => {
    if (key === "Enter") found.querySelector("button")?.click();
  };
  const close = createElement(
    "button",
    { type: "button", className: "r-quiet", onclick: () => place.replaceChildren() },
    "Close",
  );
  place.append(createElement("div", { className: "r-field" }, search, close), found);
  show();
  search.focus({ preventScroll: true });
  place.scrollIntoView({ block: "nearest" });
}
