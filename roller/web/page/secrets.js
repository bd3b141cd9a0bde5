/** Tells which parts of a page are secret in the GM's edition, so that play does not give it away. On the players' site, nothing is. */
import { site } from "../runtime/site.js";

/** The marks of roller/site/drawing/secrets.py. */
const MARKED_PART = ".r-secret, .r-secret-line, span.secret";

export const isSecretPage = () => Boolean(document.querySelector("roller-gm-bar[data-secret-page]"));

/**
 * Whether an element is in a secret part of the page, on a secret page, or on the GM's workbench.
 * A draft there may be secret, and its log entries hold all of it.
 * @param {Element} element
 */
export function isSecret(element) {
  const isGmsDraft = site.isGmEdition && element.closest("roller-workbench");
  return Boolean(isGmsDraft || element.closest(MARKED_PART)) || isSecretPage();
}

/**
 * Marks an element as secret, or takes that mark away. Whatever is rolled inside a marked one is private.
 * @param {Element} element
 * @param {boolean | undefined} secret
 */
export function markSecret(element, secret) {
  element.classList.toggle("r-secret-line", Boolean(secret));
}
