/** A list's cells as values to sort and filter by. */

/**
 * @typedef {object} Column
 * @property {string} label
 * @property {string[][]} cells For each row, its values. An empty cell has none.
 * @property {number[] | null} numbers For each row, its number or NaN. Null if this is no column of numbers.
 * @property {string[]} choices The values to filter by, in order. None if there are too many.
 */

const MOST_CHOICES = 60;
const SHARE_OF_NUMBERS = 0.6;
const FRACTIONS = new Map(Object.entries({ "½": "1/2", "⅓": "1/3", "¼": "1/4", "¾": "3/4", "⅛": "1/8" }));
const NUMBER = /^([-+]?)(?:(\d+) +(?=\d+\/))?(\d{1,3}(?:,\d{3})+|\d*\.?\d+)(?:\/([1-9]\d*))?(?:st|nd|rd|th)?(.*)$/s;
const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * Lowers the case and removes accents, for matching.
 * @param {string} text
 */
export const normalize = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/**
 * Reads the number that a text starts with, and the word after it, as in "1/4", "1,200 gp" or "15 (leather)".
 * Dice and dates are no numbers.
 * @param {string} text
 */
export function readNumber(text) {
  const plain = text.replace(/^[−–]/, "-").replace(/[½⅓¼¾⅛]/, (sign) => ` ${FRACTIONS.get(sign)}`);
  const found = NUMBER.exec(plain.trim());
  if (!found || /^(d\d|[-/.:]\d+[-/.:]\d)/i.test(found[5])) return null;
  const [, sign, whole = "0", top, bottom = "1", rest] = found;
  const size = Number(whole) + Number(top.replaceAll(",", "")) / Number(bottom);
  const unit = /^\s*(\p{L}+?)s?(?!\p{L})/u.exec(rest)?.[1].toLowerCase() ?? "";
  return { value: sign === "-" ? -size : size, unit };
}

/**
 * Works out how a column sorts and filters. It is one of numbers if most cells are, all in the same unit.
 * @param {string} label
 * @param {string[][]} cells
 * @returns {Column}
 */
export function describeColumn(label, cells) {
  const values = cells.flat();
  const readings = new Map([...new Set(values)].map((value) => [value, readNumber(value)]));
  const units = new Set([...readings.values()].map((reading) => reading?.unit).filter(Boolean));
  const numberOf = (/** @type {string} */ value) => readings.get(value)?.value ?? Number.NaN;
  const count = values.filter((value) => readings.get(value)).length;
  const isNumeric = count > 0 && units.size < 2 && count >= SHARE_OF_NUMBERS * values.length;
  const choices = readings.size > 1 && readings.size <= MOST_CHOICES ? [...readings.keys()] : [];
  choices.sort((a, b) => (isNumeric && compareNumbers(numberOf(a), numberOf(b))) || collator.compare(a, b));
  return { label, cells, choices, numbers: isNumeric ? cells.map(([first]) => numberOf(first)) : null };
}

/**
 * Compares numbers, with words such as "Cantrip", which are NaN, before them all.
 * @param {number} a
 * @param {number} b
 */
function compareNumbers(a, b) {
  if (Number.isNaN(a) || Number.isNaN(b)) return Number(Number.isNaN(b)) - Number(Number.isNaN(a));
  return a - b;
}

/**
 * Returns the rows' indexes in a column's order. Empty cells come last either way, and ties keep their order.
 * @param {Column} column
 * @param {boolean} descending
 */
export function sortedRows({ cells, numbers }, descending) {
  const texts = cells.map((values) => values.join(", "));
  // Comparing words is slow, so each distinct text is ranked once.
  const ranks = new Map([...new Set(texts)].sort(collator.compare).map((text, rank) => [text, rank]));
  const rankOf = texts.map((text) => ranks.get(text) ?? 0);
  const sign = descending ? -1 : 1;
  const rows = [...cells.keys()];
  const filled = rows.filter((row) => texts[row]);
  filled.sort((a, b) => sign * ((numbers && compareNumbers(numbers[a], numbers[b])) || rankOf[a] - rankOf[b]));
  return [...filled, ...rows.filter((row) => !texts[row])];
}
