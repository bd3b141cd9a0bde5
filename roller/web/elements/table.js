/** A table's own part in <roller-widget> and <roller-inline>, its <roller-deck>, and a result's <roller-link>. */

import { all, MountedElement, one } from "../page/dom.js";
import { deckOf, siteUrl } from "../runtime/tables.js";
import { keepOnDevice, onDevice } from "../storage/device.js";
import { onChange } from "../storage/store.js";

/**
 * @param {HTMLElement} element
 * @returns {Ask<"table"> | null} Null if it does not roll a table.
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
      const lit = here.some(([, columns]) => columns?.includes(at) ?? true);
      cell.toggleAttribute("data-rolled", lit);
    }
  }
}

/** @param {Element} roller Of a table or a numbered list. */
function rowsOf(roller) {
  const holder = roller.closest(".r-rollable");
  return holder ? all(holder, holder.querySelector(":scope > ol") ? ":scope > ol > li" : "tr") : [];
}

/** Says how many rows are left to draw, and fades the others. */
export class Deck extends MountedElement {
  connectedCallback() {
    const roller = /** @type {HTMLElement} */ (this.parentElement);
    const address = roller.dataset.table ?? "";
    const box = /** @type {HTMLInputElement} */ (one(roller, '[name="no-repeats"]'));
    const change = (/** @type {Partial<DeckState>} */ changes) =>
      keepOnDevice(`deck:${address}`, { ...deckOf(address), ...changes });
    const show = () => {
      const { on, dealt, left } = deckOf(address);
      box.checked = on;
      this.hidden = !on;
      one(this, "span").textContent = dealt.length ? `No repeats: ${left} left` : "No repeats";
      /** @type {number[][][]} */
      const places = on ? dealt.map((row) => JSON.parse(roller.dataset.rows ?? "").rows[row]?.at ?? [[]]) : [];
      for (const [index, row] of rowsOf(roller).entries()) {
        const isDealt = places.some(([rows, columns]) => rows.includes(index) && !columns);
        if (isDealt) row.dataset.dealt = roller.id;
        else if (row.dataset.dealt === roller.id) delete row.dataset.dealt;
      }
    };
    box.addEventListener("change", () => change({ on: box.checked }), { signal: this.signal });
    one(this, "button").addEventListener("click", () => change({ dealt: [] }), { signal: this.signal });
    onChange("deck", show, this.signal);
    if (onDevice(`deck:${address}`)) show();
  }
}

/** `to` is an address from the site's root, or a file's name that the `data-links` around it turns into one. */
export class SiteLink extends HTMLElement {
  connectedCallback() {
    const to = this.getAttribute("to") ?? "";
    const address = String(JSON.parse(this.closest("[data-links]")?.getAttribute("data-links") ?? "{}")[to] ?? to);
    const url = address.startsWith("/") && siteUrl(address);
    if (url) this.querySelector("a")?.setAttribute("href", url.href);
  }
}
