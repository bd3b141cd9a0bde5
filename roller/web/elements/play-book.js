/** "Add from the book": a search, under a list, of the entries that the page was built with. */

import { make, one } from "../page/dom.js";

/** @param {string} text */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/**
 * @param {HTMLElement} page
 * @param {string} list
 * @returns {BookEntry[]}
 */
export function entriesOf(page, list) {
  return JSON.parse(page.dataset.books ?? "{}")[list] ?? [];
}

/**
 * It stays open after a choice, so that three taps make three wolves.
 * @param {HTMLElement} page
 * @param {HTMLElement} button
 */
export function toggleBook(page, button) {
  const list = button.dataset.group ?? "";
  const place = one(button.closest("section") ?? page, ".r-book");
  if (place.firstChild) return place.replaceChildren();
  const entries = entriesOf(page, list);
  const found = make("div", { className: "r-book-entries" });
  const search = make("input", { type: "text", ariaLabel: "Search the book", placeholder: "Search the book" });
  const choices = entries.map(({ name, fields }, index) => {
    const figures = Object.entries(fields).map(([field, value]) => `${field.replaceAll("_", " ")} ${value}`);
    const choice = make(
      "button",
      { type: "button" },
      make("bdi", {}, name),
      " ",
      make("small", {}, figures.join(" · ")),
    );
    Object.assign(choice.dataset, { action: "add", group: list, entry: index, quick: "" });
    return { choice, words: plain(name) };
  });
  const show = () => {
    const wanted = plain(search.value).split(/\s+/);
    const matching = choices.filter(({ words }) => wanted.every((word) => words.includes(word)));
    const nothing = entries.length ? "Nothing in the book has that name." : "The entries come with the built site.";
    found.replaceChildren(...matching.map(({ choice }) => choice));
    if (!matching.length) found.append(make("p", { className: "r-note" }, nothing));
  };
  search.oninput = show;
  search.onkeydown = ({ key }) => void (key === "Enter" && found.querySelector("button")?.click());
  const close = make(
    "button",
    { type: "button", className: "r-quiet", onclick: () => place.replaceChildren() },
    "Close",
  );
  place.append(make("div", { className: "r-field" }, search, close), found);
  show();
  search.focus({ preventScroll: true });
  place.scrollIntoView({ block: "nearest" });
}
