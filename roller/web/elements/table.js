/** A table's own part in <roller-widget> and <roller-inline>, and <roller-link>: a link in a result. */

import { all } from "../page/dom.js";
import { siteUrl } from "../runtime/tables.js";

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
  const holder = roller.closest(".r-rollable");
  for (const [index, row] of (holder ? all(holder, "tr") : []).entries()) {
    const here = marks.filter(([rows]) => rows?.includes(index));
    const rolled = here.length > 0;
    if (!marks.length && row.dataset.by !== roller.id) continue; // another roller's mark stays
    row.ariaCurrent = rolled ? "true" : null;
    if (rolled) row.dataset.by = roller.id;
    else delete row.dataset.by;
    for (const [at, cell] of [...row.children].entries()) {
      const lit = here.some(([, columns]) => columns?.includes(at) ?? true);
      cell.toggleAttribute("data-rolled", lit);
    }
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
