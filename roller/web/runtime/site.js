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
 *   logLimit: number,
 *   privateFields: Record<string, string[]>,
 * }}
 */
export const site = JSON.parse(loadedConfig);
