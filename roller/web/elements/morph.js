/** Updates part of a page in place, so that focus, open folds and half-typed text survive. */

/**
 * @param {Element} target
 * @param {string} html
 */
export function morph(target, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  morphChildren(target, template.content);
}

/**
 * @param {Node} target
 * @param {Node} source
 */
function morphChildren(target, source) {
  const wanted = [...source.childNodes];
  const keys = new Set(wanted.map(keyOf));
  for (const child of [...target.childNodes]) if (!keys.has(keyOf(child))) child.remove();
  for (const [index, next] of wanted.entries()) {
    const present = target.childNodes[index];
    if (!present || keyOf(present) !== keyOf(next)) target.insertBefore(next, present ?? null);
    else if (present instanceof Element && next instanceof Element) morphElement(present, next);
    else if (present.nodeValue !== next.nodeValue) present.nodeValue = next.nodeValue;
  }
  while (target.childNodes.length > wanted.length) target.lastChild?.remove();
}

/** @param {Node} node */
function keyOf(node) {
  if (!(node instanceof HTMLElement)) return node.nodeName;
  const ours = [...node.classList].filter((name) => name.startsWith("r-")); // Material adds a class to what has focus
  return [node.nodeName, ours, node.id, node.dataset.key, node.dataset.move].join();
}

/**
 * @param {Element} present
 * @param {Element} next
 */
function morphElement(present, next) {
  if (present.hasAttribute("data-keep") || isUnchanged(present, next)) return;
  const inUse = present.hasAttribute("aria-invalid") || (present === document.activeElement && document.hasFocus());
  // A field with nothing half typed in it follows a change from elsewhere, such as another player's hit.
  const isSettled = present instanceof HTMLInputElement && present.value === present.defaultValue;
  const chosen = next instanceof HTMLSelectElement ? next.value : "";
  for (const name of present.getAttributeNames()) {
    if (!next.hasAttribute(name) && name !== "open" && name !== "aria-invalid") present.removeAttribute(name);
  }
  for (const { name, value } of next.attributes)
    if (present.getAttribute(name) !== value) present.setAttribute(name, value);
  morphChildren(present, next);
  if (present instanceof HTMLSelectElement) present.value = chosen;
  if (present instanceof HTMLTextAreaElement && !inUse) present.value = present.defaultValue;
  if (present instanceof HTMLInputElement) {
    present.checked = present.defaultChecked;
    if ((!inUse || isSettled) && present.type === "text" && present.value !== present.defaultValue)
      present.value = present.defaultValue;
  }
}

/**
 * Of a tile or a row, which a sheet has hundreds of. What has been typed in a field is in no attribute.
 * @param {Element} present
 * @param {Element} next
 */
function isUnchanged(present, next) {
  if (!(present.matches("button, .r-summary-row") && present.isEqualNode(next))) return false;
  return [...present.querySelectorAll("input")].every((field) => field.value === field.defaultValue);
}
