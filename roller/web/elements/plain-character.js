/** A stored character as plain text. It needs neither Python nor the character's game, so it can always be read. */
import { make } from "../page/dom.js";

/** @param {CharacterRecord} record */
export function plainCharacter({ game, fields }) {
  const { name, ...others } = fields;
  const title = make("p", { className: "r-title" }, make("bdi", {}, String(name || "Unnamed")), ` · ${words(game)}`);
  const lines = [...grouped(Object.entries(others))].map(([field, parts]) => {
    const isList = parts.some(([path]) => path);
    const values = isList ? [...grouped(parts).values()].map(rowText) : parts.map(([, value]) => text(value));
    const line = make("div", {}, make("dt", {}, words(field)), ...values.map((value) => make("dd", {}, value)));
    line.toggleAttribute("data-wide", isList || values[0].length > 12);
    return line;
  });
  return make("section", { className: "r-plain" }, title, make("dl", {}, ...lines));
}

/**
 * Gathers paths such as `skills/1/name` by their first part, which it takes off.
 * @param {[string, unknown][]} pairs
 */
function grouped(pairs) {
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

/** @param {[string, unknown][]} row */
function rowText(row) {
  const names = row.filter(([field]) => field === "name").map(([, value]) => text(value));
  const others = row.filter(([field]) => field !== "name").map(([field, value]) => `${field} ${text(value)}`);
  return [...names, ...others].join(", ");
}

/** @param {unknown} value */
function text(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** @param {string} name */
function words(name) {
  return name.replace(/[_-]/g, " ").replace(/^./, (first) => first.toUpperCase());
}
