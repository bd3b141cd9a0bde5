/** Lists a device's handouts in the menu. */
import { createElement } from "../page/dom.js";
import { root } from "../runtime/site.js";
import { getDeviceValue } from "../storage/device.js";

/** Draws the list, in the markup of Material's own entries. Instant navigation replaces the menu with each page. */
export function drawHandoutList() {
  const handouts = getDeviceValue("editions")?.handouts ?? [];
  const menu = document.querySelector(".md-nav--primary > .md-nav__list");
  menu?.querySelector(".r-handouts")?.remove();
  if (!menu || !handouts.length) return;
  const items = handouts.map(({ title, home }) => {
    const link = createElement("a", { className: "md-nav__link", href: new URL(home, root).href }, title);
    return createElement("li", { className: "md-nav__item" }, link);
  });
  const title = createElement("strong", { className: "md-nav__link" }, "Your handouts");
  const list = createElement("ul", { className: "md-nav__list" }, ...items);
  menu.firstElementChild?.after(createElement("li", { className: "md-nav__item r-handouts" }, title, list));
}
