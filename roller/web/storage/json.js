/** Bounds on JSON. Deep nesting crashes Pyodide beyond any `except`, so it is stopped before it gets there. */

const DEEPEST = 12;

/**
 * @param {unknown} value
 * @param {number} levels
 * @returns {boolean}
 */
export function isShallow(value, levels = DEEPEST) {
  if (typeof value !== "object" || value === null) return true;
  return levels > 0 && Object.values(value).every((child) => isShallow(child, levels - 1));
}

/**
 * @param {string} text
 * @param {number} [levels]
 * @returns {unknown} Throws an error whose message is a cause that people can read.
 */
export function parseShallow(text, levels) {
  let value;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const [place] = /line \d+/.exec(String(error)) ?? [];
    throw new Error(`it is not complete JSON${place ? ` at ${place}` : ""}, so it may have been cut short or edited`);
  }
  if (!isShallow(value, levels)) throw new Error("it is nested too deeply");
  return value;
}
