/** Rollable tables: their requests and row highlights, <roller-deck>, and <roller-link>. */

import { MountedElement, queryAll, queryOne } from "../../page/dom.js";
import { siteUrl } from "../../runtime/site.js";
import { deckKey, deckState } from "../../runtime/tables.js";
import { getDeviceValue, setDeviceValue } from "../../storage/device.js";
import { hiddenAddress } from "../../storage/secret-rows.js";
import { onChange } from "../../storage/store.js";

/**
 * Builds the request that rolls an element's table.
 * @param {HTMLElement} element
 * @returns {PythonRequest<"table"> | null} Null if it does not roll a table.
 */
export function tableRequest({ dataset: { table, times, column }, localName }) {
  return table ? { op: "table", table, times, column, inline: localName === "roller-inline" } : null;
}

/**
 * Marks the rolled rows. Where a row holds several results, only the rolled cells are lit.
 * @param {HTMLElement} roller
 * @param {number[][][]} [marks] Each has rows, then perhaps columns.
 */
export function markRolled(roller, marks = []) {
  for (const [index, row] of rowsOf(roller).entries()) {
    const here = marks.filter(([rows]) => rows?.includes(index));
    const rolled = here.length > 0;
    if (!marks.length && row.dataset.by !== roller.id) continue; // another roller's mark stays
    row.ariaCurrent = rolled ? "true" : null;
    if (rolled) row.dataset.by = roller.id;
    else delete row.dataset.by;
    for (const [at, cell] of (row.localName === "tr" ? [...row.children] : [row]).entries()) {
      const isRolledCell = here.some(([, columns]) => columns?.includes(at) ?? true);
      cell.toggleAttribute("data-rolled", isRolledCell);
    }
  }
}

/**
 * Returns the rows of the table or numbered list that a roller belongs to.
 * @param {Element} roller
 */
function rowsOf(roller) {
  const holder = roller.closest(".r-rollable");
  return holder ? queryAll(holder, holder.querySelector(":scope > ol") ? ":scope > ol > li" : "tr") : [];
}

/** <roller-deck>: says how many rows are left to draw, and fades the drawn ones. */
export class Deck extends MountedElement {
  connectedCallback() {
    const roller = /** @type {HTMLElement} */ (this.parentElement);
    const address = roller.dataset.table ?? "";
    const json = roller.dataset.rows ?? "";
    const box = /** @type {HTMLInputElement} */ (queryOne(roller, '[name="no-repeats"]'));
    const change = (/** @type {Partial<DeckState>} */ changes) =>
      setDeviceValue(deckKey(address), { ...deckState(address, json), ...changes });
    const show = () => {
      const { on, dealt, left } = deckState(address, json);
      box.checked = on;
      this.hidden = !on;
      queryOne(this, "span").textContent = dealt.length ? `No repeats: ${left} left` : "No repeats";
      /** @type {number[][][]} */
      const places = on ? dealt.map((row) => JSON.parse(json).rows[row]?.at ?? [[]]) : [];
      for (const [index, row] of rowsOf(roller).entries()) {
        const isDealt = places.some(([rows, columns]) => rows.includes(index) && !columns);
        if (isDealt) row.dataset.dealt = roller.id;
        else if (row.dataset.dealt === roller.id) delete row.dataset.dealt;
      }
    };
    box.addEventListener("change", () => change({ on: box.checked }), { signal: this.signal });
    queryOne(this, "button").addEventListener("click", () => change({ dealt: [] }), { signal: this.signal });
    onChange("deck", show, this.signal);
    if (getDeviceValue(deckKey(address))) show();
  }
}

/** <roller-link>: a link in a result. `to` is a path from the site's root. */
export class SiteLink extends HTMLElement {
  connectedCallback() {
    const written = this.getAttribute("to") ?? "";
    const address = hiddenAddress(written) ?? written;
    const url = address.startsWith("/") && siteUrl(address);
    if (url) this.querySelector("a")?.setAttribute("href", url.href);
  }
}
