/** Small typed helpers for the DOM. */

/** An element that stops listening when it leaves the page. */
export class MountedElement extends HTMLElement {
  #mounted = new AbortController();

  /** Aborts when the element leaves the page, which removes every listener that was given it. */
  get signal() {
    return this.#mounted.signal;
  }

  disconnectedCallback() {
    this.#mounted.abort();
    this.#mounted = new AbortController();
  }
}

/**
 * Finds an element that the markup is known to have.
 * @param {ParentNode} scope
 * @param {string} selector
 * @returns {HTMLElement}
 */
export function queryOne(scope, selector) {
  return /** @type {HTMLElement} */ (scope.querySelector(selector));
}

/**
 * Finds all matching elements, as an array.
 * @param {ParentNode} scope
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
export function queryAll(scope, selector) {
  return /** @type {HTMLElement[]} */ ([...scope.querySelectorAll(selector)]);
}

/**
 * Creates an element with properties and children.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {...(Node | string)} children Strings go in as text.
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function createElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Creates a button.
 * @param {string} label
 * @param {() => void} onclick
 */
export function createButton(label, onclick) {
  return createElement("button", { type: "button", className: "r-button", onclick }, label);
}

/**
 * Sets or removes an attribute.
 * @param {Element} element
 * @param {string} name
 * @param {unknown} value Null or undefined removes the attribute.
 */
export function setAttribute(element, name, value) {
  if (value === null || value === undefined) element.removeAttribute(name);
  else element.setAttribute(name, String(value));
}

/** @type {Element | undefined} What was last tapped or typed in. Safari gives a tapped button no focus. */
let lastTouched;
for (const type of ["pointerdown", "focusin"]) {
  addEventListener(type, ({ target }) => {
    if (target instanceof Element) lastTouched = target;
  });
}

/**
 * Runs a DOM change, then scrolls so that the control in use stays where it was on screen.
 * @param {Element} scope
 * @param {() => void} change
 */
export function withScrollAnchor(scope, change) {
  const anchor = lastTouched && scope.contains(lastTouched) ? lastTouched : undefined;
  const before = anchor?.getBoundingClientRect();
  change();
  const after = anchor?.getBoundingClientRect();
  if (before?.height && after?.height && after.top !== before.top) {
    scrollBy({ top: after.top - before.top, behavior: "instant" });
  }
}
