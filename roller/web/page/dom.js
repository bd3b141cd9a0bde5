/** Small typed helpers for the DOM. */

/** An element that stops listening when it leaves the page. */
export class MountedElement extends HTMLElement {
  #mounted = new AbortController();

  /** Ends when the element leaves the page, and with it every listener that was given it. */
  get signal() {
    return this.#mounted.signal;
  }

  disconnectedCallback() {
    this.#mounted.abort();
    this.#mounted = new AbortController();
  }
}

/**
 * An element that the markup is known to have.
 * @param {ParentNode} scope
 * @param {string} selector
 * @returns {HTMLElement}
 */
export function one(scope, selector) {
  return /** @type {HTMLElement} */ (scope.querySelector(selector));
}

/**
 * @param {ParentNode} scope
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
export function all(scope, selector) {
  return /** @type {HTMLElement[]} */ ([...scope.querySelectorAll(selector)]);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {...(Node | string)} children Strings go in as text.
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {() => void} onclick
 */
export function makeButton(label, onclick) {
  return make("button", { type: "button", className: "r-button", onclick }, label);
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {unknown} value Null or undefined removes the attribute.
 */
export function setAttribute(element, name, value) {
  if (value === null || value === undefined) element.removeAttribute(name);
  else element.setAttribute(name, String(value));
}

/** @type {Element | undefined} What was last tapped or typed in. Safari gives a tapped button no focus. */
let touched;
for (const type of ["pointerdown", "focusin"]) {
  addEventListener(type, ({ target }) => {
    if (target instanceof Element) touched = target;
  });
}

/**
 * Makes a change that may grow or shrink something above the control in use, and keeps that control under the finger.
 * @param {Element} scope
 * @param {() => void} change
 */
export function keepingInPlace(scope, change) {
  const anchor = touched && scope.contains(touched) ? touched : undefined;
  const before = anchor?.getBoundingClientRect();
  change();
  const after = anchor?.getBoundingClientRect();
  if (before?.height && after?.height && after.top !== before.top) {
    scrollBy({ top: after.top - before.top, behavior: "instant" });
  }
}
