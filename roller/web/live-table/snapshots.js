/** Checks what another device says, as an imported file is checked, and keeps only the parts that this site knows. */
import { checkRows, checkShape, isChanges, isObject, isText, isTextMap, upToDate } from "../storage/formats.js";
import { parseShallow } from "../storage/json.js";
import { VERSION } from "../storage/migrations.js";
import { withChanges } from "../storage/scene-changes.js";

/** It goes up when an older site could misread a snapshot. A new field that may be ignored does not need it to. */
export const PROTOCOL = 1;

const MOST_ROLLS = 200;
const LONGEST_ROLL = 3000;
const LARGEST_SCENE = 150_000;

/** @param {unknown} value */
const isCount = (value) => Number.isSafeInteger(value) && Number(value) >= 0;
/** @param {unknown} value */
const isLine = (value) => isText(value) && value.length <= 5000;
/** @type {(fits: (value: unknown) => boolean) => (value: unknown) => boolean} */
const optional = (fits) => (value) => value === undefined || fits(value);
/** @type {(shape: import("../storage/formats.js").Shape) => (value: unknown) => boolean} */
const having = (shape) => (value) => isObject(value) && Object.entries(shape).every(([key, fits]) => fits(value[key]));
/** @type {(most: number, fits: (value: unknown) => boolean) => (value: unknown) => boolean} */
const listOf = (most, fits) => (value) => Array.isArray(value) && value.length <= most && value.every(fits);

const CALL = {
  id: isLine,
  time: isCount,
  text: isLine,
  move: optional(isLine),
  to: optional(isLine),
  address: optional(isLine),
};
const SHAPE = {
  counter: isCount,
  edition: isLine,
  rolls: listOf(MOST_ROLLS, isObject),
  requests: listOf(2000, having({ number: isCount, changes: isChanges })),
  scene: optional(having({ applied: (applied) => isObject(applied) && Object.values(applied).every(isCount) })),
  gm: optional(
    having({
      difficulty: optional(having({ values: isTextMap, words: isLine })),
      turn: optional(having({ key: isLine, name: isLine, round: isCount })),
      calls: optional(listOf(20, having(CALL))),
    }),
  ),
};

/**
 * @param {string} text
 * @returns {Snapshot | null} Null if it is from a newer site. Throws if it is damaged.
 */
export function readSnapshot(text) {
  const found = Object(parseShallow(text));
  checkShape(found, { protocol: isCount, version: isCount });
  if (found.protocol > PROTOCOL || found.version > VERSION) return null;
  checkShape(found, SHAPE);
  const { protocol, version, counter, edition, requests, scene, gm } = found;
  if (scene) upToDate("scene", { version, id: "", fields: scene.fields });
  const rolls = found.rolls.map((/** @type {unknown} */ roll) => forTheTable(upToDate("log", roll)));
  const sheet = found.sheet && upToDate("character", found.sheet);
  return { protocol, version, counter, edition, rolls, requests, sheet, scene, gm, left: found.left === true };
}

/**
 * A log entry without what only its own device can use, and cut to a size that 200 of can be kept.
 * @param {StoredKinds["log"]} entry
 * @returns {StoredKinds["log"]}
 */
export function forTheTable({
  version,
  id,
  time,
  order,
  game,
  who,
  what,
  verdict,
  lines,
  dice,
  typed,
  against,
  undone,
  luck,
}) {
  let room = LONGEST_ROLL / 2;
  /** @param {string} line */
  const fits = (line) => {
    room -= line.length + 10;
    return room > 0;
  };
  return {
    ...{ version, id: id.slice(0, 32), time, order: Math.min(order ?? time, 1e14), game: game.slice(0, 80) },
    ...{
      who: who.slice(0, 80),
      what: what.slice(0, 250),
      verdict: verdict.slice(0, 500),
      against: against.slice(0, 200),
    },
    lines: lines.filter(fits),
    dice: dice.slice(0, 30).map(({ die, face, kept }) => ({ die: die.slice(0, 12), face, kept })),
    ...{ typed, undone, again: null, undo: null, luck: luck && { chance: luck.chance, won: luck.won } },
  };
}

/**
 * A player's requests as they may be applied. They cannot touch what belongs to the GM's screen, and one that would
 * take the scene past its limits is counted but changes nothing.
 * @param {{fields: Fields, applied?: Record<string, number>}} scene
 * @param {string} source
 * @param {SceneRequest[]} requests
 * @returns {SceneRequest[]}
 */
export function admitted(scene, source, requests = []) {
  let [fields, last] = [scene.fields, scene.applied?.[source] ?? 0];
  return requests.flatMap(({ number, changes: asked }) => {
    if (number <= last) return [];
    last = number;
    const changes = Object.fromEntries(Object.entries(asked).filter(([path]) => !path.startsWith("+")));
    const next = withChanges(fields, changes);
    if (outgrows(fields, next)) return [{ number, changes: {} }];
    fields = next;
    return [{ number, changes }];
  });
}

/**
 * @param {Fields} before
 * @param {Fields} after
 */
function outgrows(before, after) {
  const size = JSON.stringify(after).length;
  try {
    if (Object.keys(after).length > Object.keys(before).length) checkRows(after);
    return size > LARGEST_SCENE && size > JSON.stringify(before).length;
  } catch {
    return true;
  }
}
