/** The site's root URL, and the configuration that the build put in the page. */

/** The site's root URL. This file is at assets/roller/<hash>/runtime/. */
export const root = new URL("../../../../", import.meta.url);

/**
 * Returns the page's configuration as text. It differs between deployments whose code or rulings differ.
 * @returns {string}
 */
export function pageConfig() {
  return document.querySelector('meta[name="roller-site"]')?.getAttribute("content") ?? "";
}

export const loadedConfig = pageConfig();

/**
 * The site's configuration, from site/theme/head.py.
 * @type {{
 *   runtime: Runtime,
 *   rulings: object,
 *   offline: boolean,
 *   relays: string[],
 *   isGmEdition: boolean,
 *   isPreview: boolean,
 *   publicRules: string,
 *   logLimit: number,
 *   privateFields: Record<string, string[]>,
 *   publicSheets: string[],
 *   secretSheets: string[],
 * }}
 */
export const site = JSON.parse(loadedConfig);

/** Ends the key of whatever is stored from the GM's edition and may hold its text. Locking removes all such keys. */
export const GM_EDITION_SUFFIX = ":gm-edition";

/**
 * Returns the key under which this edition stores something that holds text from the book.
 * @template {string} Key
 * @param {Key} key
 */
export const editionKey = (key) => /** @type {Key} */ (site.isGmEdition ? key + GM_EDITION_SUFFIX : key);

/**
 * Resolves an address within the site.
 * @param {string} address From the site's root, or only an anchor on this page. It may come from an imported log.
 * @returns {URL | null} Null if it leads out of the site.
 */
export function siteUrl(address) {
  const url = address.startsWith("#") ? new URL(address, location.href) : new URL(`.${address}`, root);
  return url.href.startsWith(root.href) ? url : null;
}
