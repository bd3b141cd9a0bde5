/** What the build says about this site. */

/** This file is at assets/roller/<hash>/runtime/. */
export const root = new URL("../../../../", import.meta.url);

/** @returns {string} It differs between deployments whose Python, scripts or rulings differ. */
export function pageConfig() {
  return document.querySelector('meta[name="roller-site"]')?.getAttribute("content") ?? "";
}

export const loadedConfig = pageConfig();

/** @type {{runtime: Runtime, rulings: object, offline: boolean, relays: string[], logLimit: number}} */
export const site = JSON.parse(loadedConfig);
