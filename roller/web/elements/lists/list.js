/** <roller-list>: sorts and filters the plain table inside it, and keeps that in the address. It needs no Python. */

import { createButton, createElement, MountedElement } from "../../page/dom.js";
import { describeColumn, sortedRows } from "./columns.js";
import { FilterControls } from "./filter-controls.js";
import { Filters } from "./filters.js";

/** Laying rows out is what takes time, so a long list shows this many until the reader asks for more. */
const FIRST_ROWS = 50;
const MORE_ROWS = 500;
const SHORT_LIST = 8; // rows
const FEW_FILTERS = 3;

/** @type {Map<string, number>} How many rows each list showed, so that Back finds the page as long as it was. */
const shownBefore = new Map();

/**
 * Returns the values in a cell.
 * @param {HTMLTableCellElement} cell
 */
function valuesIn(cell) {
  const parts = cell.firstElementChild?.className === "r-value" ? [...cell.children] : [cell];
  return parts.map((part) => (part.textContent ?? "").trim()).filter(Boolean);
}

export class List extends MountedElement {
  /** @type {ListTable | undefined} */
  #table;

  connectedCallback() {
    const table = this.querySelector("table");
    if (!table || !this.closest("article")) return; // a link's preview has only a copy
    this.#table ??= new ListTable(this, table);
    this.#table.listen(this.signal);
  }
}

class ListTable {
  /** The key of the column that it is sorted by, after a minus if that is descending. "" is the order as built. */
  #sort = "";
  /** @type {Map<string, number[]>} */
  #orders = new Map();
  /** @type {number[]} The rows that pass the filters, in order. */
  #matching = [];
  #shown = FIRST_ROWS;
  #picked = -1;
  #path = location.pathname;

  /**
   * @param {HTMLElement} element
   * @param {HTMLTableElement} table
   */
  constructor(element, table) {
    this.element = element;
    this.table = table;
    this.name = element.getAttribute("name") ?? "list";
    this.rows = [...table.tBodies[0].rows];
    this.headings = [...table.rows[0].cells];
    const cells = this.rows.map((row) => [...row.cells].map(valuesIn));
    const columns = this.headings.map((heading, at) =>
      describeColumn(
        heading.textContent ?? "",
        cells.map((row) => row[at]),
      ),
    );
    this.filters = new Filters(columns);
    this.controls = new FilterControls(this.filters, "Search this list", () => this.#changed());
    this.status = createElement("span", { role: "status" });
    this.clear = createElement("button", { type: "button", className: "r-quiet" }, "Clear");
    this.more = createButton("", () => this.#showMore());
    this.#addControls();
    this.#readAddress();
    const areWanted = this.rows.length > SHORT_LIST || this.controls.count > 0;
    this.controls.unfold(areWanted && this.controls.panel.children.length <= FEW_FILTERS);
  }

  /** @param {AbortSignal} signal */
  listen(signal) {
    addEventListener("popstate", () => location.pathname === this.#path && this.#readAddress(), { signal });
    addEventListener("beforeprint", () => this.#showRows(this.#matching), { signal });
    addEventListener("afterprint", () => this.#render(), { signal });
    let width = this.element.clientWidth;
    const observer = new ResizeObserver(() => {
      if (width === this.element.clientWidth) return;
      width = this.element.clientWidth;
      // On the next frame, since stacking changes the size that is being observed.
      requestAnimationFrame(() => {
        this.element.removeAttribute("stacked");
        this.#stackIfTooWide();
      });
    });
    observer.observe(this.element);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  #addControls() {
    for (const [at, heading] of this.headings.entries()) {
      const { key } = this.filters.columns[at];
      const button = createElement("button", { type: "button" }, ...heading.childNodes);
      button.onclick = () => {
        this.#sort = this.#sort === key ? `-${key}` : key;
        this.#changed();
      };
      heading.append(button);
    }
    this.clear.onclick = () => {
      this.filters.clear();
      this.controls.update();
      this.#changed();
    };
    const random = createButton("Random", () => this.#pick());
    random.dataset.quick = "";
    const { search, toggle, panel } = this.controls;
    const tools = createElement(
      "div",
      { className: "r-list-tools" },
      createElement("div", { className: "r-field r-list-bar" }, search, toggle, random),
      panel,
      createElement("div", { className: "r-list-status" }, this.status, this.clear),
    );
    this.element.prepend(tools);
    this.element.append(this.more);
    // A few names read better as they are.
    this.element.toggleAttribute("brief", this.rows.length < (this.headings.length > 1 ? 2 : SHORT_LIST));
  }

  #readAddress() {
    const query = new URLSearchParams(location.search);
    this.filters.read(query, this.name);
    this.#sort = query.get(`${this.name}-sort`) ?? "";
    this.#shown = shownBefore.get(this.#path + this.name) ?? FIRST_ROWS;
    this.controls.update();
    this.#render();
  }

  #changed() {
    this.#shown = FIRST_ROWS;
    this.#picked = -1;
    shownBefore.delete(this.#path + this.name);
    this.#render();
    const address = new URL(location.href);
    this.filters.write(address.searchParams, this.name);
    if (this.#sort) address.searchParams.set(`${this.name}-sort`, this.#sort);
    else address.searchParams.delete(`${this.name}-sort`);
    history.replaceState(history.state, "", address);
  }

  #showMore() {
    const firstNew = this.rows[this.#matching[this.#shown]];
    this.#shown += MORE_ROWS;
    shownBefore.set(this.#path + this.name, this.#shown);
    this.#render();
    firstNew.querySelector("a")?.focus({ preventScroll: true });
  }

  /** Picks one of the rows that are left. It goes to the top, so that the button stays under the finger. */
  #pick() {
    this.#picked = this.#matching[Math.floor(Math.random() * this.#matching.length)] ?? -1;
    this.#render();
  }

  /** Returns every row's index in the chosen order. */
  #order() {
    const sorted = this.filters.columns.find(({ key }) => this.#sort === key || this.#sort === `-${key}`);
    const descending = sorted?.key !== this.#sort;
    for (const [at, heading] of this.headings.entries()) {
      if (this.filters.columns[at] === sorted) heading.ariaSort = descending ? "descending" : "ascending";
      else heading.removeAttribute("aria-sort");
    }
    const order = this.#orders.get(this.#sort) ?? (sorted ? sortedRows(sorted.column, descending) : this.rows.keys());
    this.#orders.set(this.#sort, [...order]);
    return this.#orders.get(this.#sort) ?? [];
  }

  #render() {
    this.#matching = this.filters.apply(this.#order());
    const picked = this.#matching.includes(this.#picked) ? [this.#picked] : [];
    const others = this.#matching.slice(0, this.#shown).filter((row) => row !== this.#picked);
    this.#showRows([...picked, ...others]);

    const [count, total] = [this.#matching.length, this.rows.length];
    const counted = count < total ? `${count.toLocaleString()} of ` : "";
    const pick = picked.length ? `. Picked: ${this.rows[this.#picked].cells[0].textContent}` : "";
    this.status.textContent = count ? `${counted}${total.toLocaleString()} entries${pick}` : "Nothing matches.";
    this.clear.hidden = !(this.filters.text || this.controls.count);
    const left = count - this.#shown;
    this.more.hidden = left <= 0;
    this.more.textContent = left > MORE_ROWS ? `Show ${MORE_ROWS} more` : `Show all ${count.toLocaleString()}`;
    this.#stackIfTooWide();
  }

  /** @param {number[]} indexes */
  #showRows(indexes) {
    const rows = indexes.map((index) => {
      const row = this.rows[index];
      if (index === this.#picked) row.setAttribute("aria-current", "true");
      else row.removeAttribute("aria-current");
      for (let at = 1; at < row.cells.length; at++)
        row.cells[at].dataset.label ??= this.filters.columns[at].column.label;
      return row;
    });
    this.table.tBodies[0].replaceChildren(...rows);
  }

  /** Where the columns do not fit side by side, each row becomes a name with its values under it. */
  #stackIfTooWide() {
    if (this.table.offsetWidth > this.element.clientWidth + 1) this.element.toggleAttribute("stacked", true);
  }
}
