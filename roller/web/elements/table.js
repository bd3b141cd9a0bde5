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

/** Python writes addresses from the site's root, and only the page knows where that is. */
export class SiteLink extends HTMLElement {
  connectedCallback() {
    const url = siteUrl(this.getAttribute("to") ?? "");
    if (url) this.querySelector("a")?.setAttribute("href", url.href);
  }
}
