/** What a reader has narrowed a list to, and how that is written in an address. */

import { normalize, readNumber } from "./columns.js";

/** @typedef {import("./columns.js").Column} Column */

/** One column's filter. `min` and `max` are as typed. */
export class ColumnFilter {
  /** @type {Set<string>} A row needs any one of these. */
  values = new Set();
  min = "";
  max = "";

  /**
   * @param {Column} column
   * @param {string} key Its name in an address.
   */
  constructor(column, key) {
    this.column = column;
    this.key = key;
  }

  get isSet() {
    return Boolean(this.values.size || this.min || this.max);
  }

  /**
   * Keeps the rows that pass.
   * @param {number[]} rows
   */
  apply(rows) {
    const { cells, numbers } = this.column;
    const kept = this.values.size ? rows.filter((row) => cells[row].some((value) => this.values.has(value))) : rows;
    const [min, max] = [this.min, this.max].map((bound) => readNumber(bound)?.value);
    if (!numbers || (min === undefined && max === undefined)) return kept;
    return kept.filter((row) => numbers[row] >= (min ?? -Infinity) && numbers[row] <= (max ?? Infinity));
  }
}

/** A list's text filter, and a filter for each column. */
export class Filters {
  text = "";
  /** @type {string[]} Each row's words. */
  #words;

  /**
   * @param {Column[]} columns
   * @param {Column[]} searched Those in which the text is looked for.
   */
  constructor(columns, searched = columns) {
    const keys = columns.map(({ label }) => normalize(label).replace(/[^\p{L}\p{N}]+/gu, "-"));
    this.columns = columns.map((column, at) => {
      const isUnique = keys[at] && keys.indexOf(keys[at]) === at;
      return new ColumnFilter(column, isUnique ? keys[at] : `${keys[at]}_${at}`);
    });
    this.#words = columns[0].cells.map((_, row) => normalize(searched.flatMap(({ cells }) => cells[row]).join(" ")));
  }

  /**
   * Keeps the rows that pass every filter.
   * @param {number[]} rows
   */
  apply(rows) {
    const wanted = normalize(this.text).split(/\s+/).filter(Boolean);
    const found = rows.filter((row) => wanted.every((word) => this.#words[row].includes(word)));
    return this.columns.reduce((kept, filter) => filter.apply(kept), found);
  }

  clear() {
    this.read(new URLSearchParams(), "");
  }

  /**
   * Sets the filters from an address, as in `list=fire&list.school=Frost&list.level.max=3`.
   * @param {URLSearchParams} query
   * @param {string} name The list's.
   */
  read(query, name) {
    this.text = query.get(name) ?? "";
    for (const filter of this.columns) {
      const key = `${name}.${filter.key}`;
      filter.values = new Set(query.getAll(key));
      filter.min = query.get(`${key}.min`) ?? "";
      filter.max = query.get(`${key}.max`) ?? "";
    }
  }

  /**
   * Writes the filters into an address, in place of those that it has for this list.
   * @param {URLSearchParams} query
   * @param {string} name The list's.
   */
  write(query, name) {
    for (const key of [...query.keys()]) if (key === name || key.startsWith(`${name}.`)) query.delete(key);
    if (this.text) query.set(name, this.text);
    for (const { key, values, min, max } of this.columns) {
      for (const value of values) query.append(`${name}.${key}`, value);
      if (min) query.set(`${name}.${key}.min`, min);
      if (max) query.set(`${name}.${key}.max`, max);
    }
  }
}
