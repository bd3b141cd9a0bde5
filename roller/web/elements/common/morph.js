/** Updates part of a page in place, so that focus, open folds and half-typed text survive. */

/**
 * Updates an element's children to match some HTML.
 * @param {Element} target
 * @param {string} html
 */
export function morph(target, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  morphChildren(target, template.content);
}

/**
 * Updates, adds and removes children until they match those of `source`.
 * @param {Node} target
 * @param {Node} source
 */
function morphChildren(target, source) {
  const wanted = [...source.childNodes];
  const keys = new Set(wanted.map(keyOf));
  for (const child of [...target.childNodes]) if (!keys.has(keyOf(child))) child.remove();
  for (const [index, next] of wanted.entries()) {
    const current = target.childNodes[index];
    if (!current || keyOf(current) !== keyOf(next)) target.insertBefore(next, current ?? null);
    else if (current instanceof Element && next instanceof Element) morphElement(current, next);
    else if (current.nodeValue !== next.nodeValue) current.nodeValue = next.nodeValue;
  }
  while (target.childNodes.length > wanted.length) target.lastChild?.remove();
}

/**
 * Returns the key by which old and new nodes are paired.
 * @param {Node} node
 */
function keyOf(node) {
  if (!(node instanceof HTMLElement)) return node.nodeName;
  const ours = [...node.classList].filter((name) => name.startsWith("r-")); // Material adds a class to what has focus
  return [node.nodeName, ours, node.id, node.dataset.key, node.dataset.move].join();
}

/**
 * Updates one element, keeping text that the reader is still typing.
 * @param {Element} current
 * @param {Element} next
 */
function morphElement(current, next) {
  if (current.hasAttribute("data-keep") || isUnchanged(current, next)) return;
  const inUse = current.hasAttribute("aria-invalid") || (current === document.activeElement && document.hasFocus());
  // A field with nothing half typed in it follows a change from elsewhere, such as another player's hit.
  const isUnedited = current instanceof HTMLInputElement && current.value === current.defaultValue;
  const chosen = next instanceof HTMLSelectElement ? next.value : "";
  for (const name of current.getAttributeNames()) {
    if (!next.hasAttribute(name) && name !== "open" && name !== "aria-invalid") current.removeAttribute(name);
  }
  for (const { name, value } of next.attributes)
    if (current.getAttribute(name) !== value) current.setAttribute(name, value);
  morphChildren(current, next);
  if (current instanceof HTMLSelectElement) current.value = chosen;
  if (current instanceof HTMLTextAreaElement && !inUse) current.value = current.defaultValue;
  if (current instanceof HTMLInputElement) {
    current.checked = current.defaultChecked;
    if ((!inUse || isUnedited) && current.type === "text" && current.value !== current.defaultValue)
      current.value = current.defaultValue;
  }
}

/**
 * Whether a tile or row can be skipped. A sheet has hundreds. Typed text is in no attribute, so it is checked too.
 * @param {Element} current
 * @param {Element} next
 */
function isUnchanged(current, next) {
  if (!(current.matches("button, .r-summary-row") && current.isEqualNode(next))) return false;
  return [...current.querySelectorAll("input")].every((field) => field.value === field.defaultValue);
}
