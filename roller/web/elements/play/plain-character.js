/** Renders a stored character as plain text. It needs neither Python nor the character's game, so it always works. */
import { createElement } from "../../page/dom.js";

/**
 * Builds a definition list of a character's fields.
 * @param {CharacterRecord} record
 */
export function plainCharacter({ game, fields }) {
  const { name, ...others } = fields;
  const title = createElement(
    "p",
    { className: "r-title" },
    createElement("bdi", {}, String(name || "Unnamed")),
    ` · ${labelFor(game)}`,
  );
  const lines = [...groupByFirstSegment(Object.entries(others))].map(([field, parts]) => {
    const isList = parts.some(([path]) => path);
    const values = isList
      ? [...groupByFirstSegment(parts).values()].map(rowText)
      : parts.map(([, value]) => valueText(value));
    const line = createElement(
      "div",
      {},
      createElement("dt", {}, labelFor(field)),
      ...values.map((value) => createElement("dd", {}, value)),
    );
    line.toggleAttribute("data-wide", isList || values[0].length > 12);
    return line;
  });
  return createElement("section", { className: "r-plain" }, title, createElement("dl", {}, ...lines));
}

/**
 * Gathers paths such as `skills/1/name` by their first part, which it takes off.
 * @param {[string, unknown][]} pairs
 */
function groupByFirstSegment(pairs) {
  /** @type {Map<string, [string, unknown][]>} */
  const groups = new Map();
  for (const [path, value] of pairs) {
    const [first, ...rest] = path.split("/");
    const group = groups.get(first) ?? [];
    group.push([rest.join("/"), value]);
    groups.set(first, group);
  }
  return groups;
}

/**
 * Formats one row of a list, with its name first.
 * @param {[string, unknown][]} row
 */
function rowText(row) {
  const names = row.filter(([field]) => field === "name").map(([, value]) => valueText(value));
  const others = row.filter(([field]) => field !== "name").map(([field, value]) => `${field} ${valueText(value)}`);
  return [...names, ...others].join(", ");
}

/**
 * Formats a stored value.
 * @param {unknown} value
 */
function valueText(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "string" ? value : JSON.stringify(value);
}

/**
 * Turns a field's name into a label.
 * @param {string} name
 */
function labelFor(name) {
  return name.replace(/[_-]/g, " ").replace(/^./, (first) => first.toUpperCase());
}
