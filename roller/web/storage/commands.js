/** Every change to a character or a scene goes through here: Python works it out, and we store the reply. */
import { onDevice } from "./device.js";
import { device } from "./homes.js";
import { same } from "./merge.js";
import { noteMove, objectionTo } from "./pending-roll.js";
import { roleIn, sourceOf } from "./table.js";

let askedToPersist = false;

/** @param {string} game A player at a live table is in the GM's scene, which goes by their seat. Their own is undefined. */
const sceneInUse = (game) => (roleIn(game) === "player" ? sourceOf(onDevice("table")?.me ?? "") : undefined);

/**
 * @param {Ask<"change">} request With no `id`, the change starts from the game's sample.
 * @returns {Promise<Reply<"change"> | null>}
 */
export async function change(request, home = device) {
  const own = /** @type {const} */ (`character:${request.id}`);
  const game = request.game ?? "";
  const [character, scene] = [home.textAt(own), home.readScene(game)];
  if (request.id && character === null && !["undo", "keep", "replace"].includes(request.action)) {
    return { errors: { "": "That character has been deleted. Undo the deletion in the roll log first." } };
  }
  if (request.action === "scene" && sceneInUse(game)) {
    return { errors: { "": "You are at a live table, whose scene is the GM's. Leave it first, to replace your own." } };
  }
  const objection = request.action === "move" && objectionTo(home, request);
  if (objection) return { errors: { "": objection } };
  const others = scene ? [] : home.characters().filter((each) => each.game === game && each.id !== request.id);
  const reply = await home.ask({ ...request, character: home.read(own), scene, others, taken: character !== null });
  // If someone else got there first, start again from what they did.
  if (home.textAt(own) !== character || !same(home.readScene(game), scene)) return change(request, home);
  if (reply && request.action === "move") noteMove(home, request, reply);
  if (reply) keep(game, reply, home);
  return reply;
}

/**
 * The scene goes first, and a deletion last, so that whatever leaves one record is already in another.
 * @param {string} game
 * @param {Changed} changed
 */
export function keep(game, { scene, migrated = [], save, entry, forget, remove }, home = device) {
  if (scene) home.changeScene(game, scene);
  for (const record of save ? [...migrated, save] : migrated) home.write(`character:${record.id}`, record);
  const seat = entry?.undo?.scene && sceneInUse(game);
  if (entry) home.addToLog(seat && entry.undo ? { ...entry, undo: { ...entry.undo, seat } } : entry);
  if (forget) home.write(`log:${forget}`, null);
  if (remove) home.write(`character:${remove}`, null);
  if (save && home === device && !askedToPersist) {
    askedToPersist = true;
    navigator.storage?.persist?.().catch(() => false); // a refusal changes nothing: the page always advises exports
  }
}

/**
 * @param {string} id A log entry's.
 * @returns {Promise<Reply<"change"> | null>}
 */
export async function undo(id, home = device) {
  const entry = home.read(`log:${id}`);
  if (!entry?.undo || entry.undone) return { errors: { "": "That is already undone, or has left the log." } };
  const { character, game, seat } = entry.undo;
  const isOtherScene = entry.undo.scene && seat !== sceneInUse(game); // which is left as it is
  if (isOtherScene && !character) return { errors: { "": "That changed another scene than the one you are in now." } };
  const undo = isOtherScene ? { ...entry.undo, scene: {} } : entry.undo;
  const reply = await change({ op: "change", action: "undo", id: character, game, undo }, home);
  if (reply && !reply.errors) home.markUndone(id);
  return reply;
}
