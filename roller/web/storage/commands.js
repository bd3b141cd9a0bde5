/** Runs every change to a character or scene: Python computes it, and this module stores the reply. */

import { isSecretPage } from "../page/secrets.js";
import { site } from "../runtime/site.js";
import { deviceBackend } from "./backends.js";
import { getDeviceValue } from "./device.js";
import { deviceId, guests, roleIn } from "./live-table.js";
import { deepEqual } from "./merge.js";
import { updatePendingRoll, whyMoveIsBlocked } from "./pending-roll.js";
import { allProposals, ownProposals, updateProposals, withdrawProposals } from "./proposals.js";
import { receivedEntries } from "./records.js";
import { withChanges } from "./scene-changes.js";
import { isGmsDevice, mentions, secretRows } from "./secret-rows.js";
import { read } from "./store.js";

let askedToPersist = false;

/**
 * Returns the player's seat if they are in a live table's scene, or undefined if they are in their own.
 * @param {string} game
 */
const liveSceneSeat = (game) => (roleIn(game) === "player" ? deviceId(getDeviceValue("table")?.me ?? "") : undefined);

/**
 * Has Python compute a change, and stores it.
 * @param {PythonRequest<"change">} request With no `id`, the change starts from the game's sample.
 * @returns {Promise<Reply<"change"> | null>}
 */
export async function runChange(request, backend = deviceBackend) {
  const characterKey = /** @type {const} */ (`character:${request.id}`);
  const game = request.game ?? "";
  const [character, scene] = [backend.recordText(characterKey), backend.readScene(game)];
  if (request.id && character === null && !["undo", "keep", "replace"].includes(request.action)) {
    return { errors: { "": "That character has been deleted. Undo the deletion in the roll log first." } };
  }
  if (request.action === "scene" && liveSceneSeat(game)) {
    return { errors: { "": "You are at a live table, whose scene is the GM's. Leave it first, to replace your own." } };
  }
  const blockedReason = request.action === "move" && whyMoveIsBlocked(backend, request);
  if (blockedReason) return { errors: { "": blockedReason } };
  const others = scene ? [] : backend.characters().filter((each) => each.game === game && each.id !== request.id);
  const isFromSecret = isSecretRequest(request, backend); // asked first, since the reader may leave the page meanwhile
  // A deletion's Undo has to bring back the rows that the players' view hides, too.
  const isDeletion = request.action === "delete" && backend === deviceBackend;
  const record = isDeletion ? read(characterKey) : backend.read(characterKey);
  const reply = await backend.callPython({
    ...request,
    character: record,
    scene,
    others,
    ...partyFor(request, backend),
    taken: character !== null,
  });
  // If another tab or player changed these records meanwhile, compute the change again from theirs.
  if (backend.recordText(characterKey) !== character || !deepEqual(backend.readScene(game), scene))
    return runChange(request, backend);
  const ownFields = [record?.fields ?? {}, reply?.save?.fields ?? {}];
  const sceneFields = [scene?.fields ?? {}, withChanges(scene?.fields ?? {}, reply?.scene ?? {})];
  // A live table shows the scene's rows to everyone. Without one, a secret enemy is still a secret.
  const unseenFields = roleIn(game) ? ownFields : [...ownFields, ...sceneFields];
  const unseenRows = isGmsDevice() ? unseenFields.flatMap(secretRows) : [];
  if (reply?.entry && (isFromSecret || mentions(reply.entry, unseenRows))) reply.entry.secret = true;
  if (reply && request.action === "move") updatePendingRoll(backend, request, reply);
  if (reply) storeChanges(game, reply, backend);
  return reply;
}

/**
 * Whether a change is made on a secret page or sheet, adds a secret entry, or repeats or answers a secret roll.
 * @param {PythonRequest<"change">} request
 * @param {import("./backends.js").StorageBackend} backend
 */
function isSecretRequest({ game = "", from_book, secret, proposal }, backend) {
  if (ownProposals(backend).some((each) => each.secret && each.id === proposal)) return true;
  return Boolean(secret || from_book?.secret) || site.secretSheets.includes(game) || isSecretPage();
}

/**
 * Returns what a move, or the answer to a proposal, needs to know of the other characters and of the GM.
 * @param {PythonRequest<"change">} request
 * @param {import("./backends.js").StorageBackend} backend
 * @returns {Partial<ChangeRequest>}
 */
function partyFor({ action, game = "", for_scene }, backend) {
  if (!["move", "accept", "dismiss"].includes(action)) return {};
  const isPlayer = roleIn(game) === "player";
  // At a live table a sheet aims at the other players, as its tiles show. The GM's screen has this device's cards too.
  const onlyGuests = isPlayer || (roleIn(game) === "gm" && !for_scene);
  return {
    guests: guests(game) ?? [],
    characters: onlyGuests ? [] : backend.characters().filter((each) => each.game === game),
    proposals: allProposals(backend),
    set_by_gm: (isPlayer && getDeviceValue("table-gm")?.difficulty?.values) || {},
  };
}

/**
 * Stores the records that a change produced.
 * The scene goes first, and a deletion last, so that whatever leaves one record is already in another.
 * @param {string} game
 * @param {StateChanges} changed
 */
export function storeChanges(game, changed, backend = deviceBackend) {
  const { scene, migrated = [], save, entry, forget, remove, proposals } = changed;
  if (scene) backend.changeScene(game, scene, entry?.id);
  for (const record of save ? [...migrated, save] : migrated) backend.write(`character:${record.id}`, record);
  if (save || proposals) updateProposals(backend, proposals, entry?.secret);
  const seat = entry?.undo?.scene && liveSceneSeat(game);
  if (entry) backend.addToLog(seat && entry.undo ? { ...entry, undo: { ...entry.undo, seat } } : entry);
  if (forget) backend.write(`log:${forget}`, null);
  if (remove) backend.write(`character:${remove}`, null);
  if (save && backend === deviceBackend && !askedToPersist) {
    askedToPersist = true;
    navigator.storage?.persist?.().catch(() => false); // a refusal changes nothing: the page always advises exports
  }
}

/**
 * Undoes the change that a log entry records.
 * @param {string} id A log entry's.
 * @returns {Promise<Reply<"change"> | null>}
 */
export async function undo(id, backend = deviceBackend) {
  const entry = backend.read(`log:${id}`) ?? receivedEntries().find((each) => each.id === id);
  if (!entry?.undo || entry.undone) return { errors: { "": "That is already undone, or has left the log." } };
  const { character, game, seat } = entry.undo;
  const isOtherScene = entry.undo.scene && seat !== liveSceneSeat(game); // which is left as it is
  if (isOtherScene && !character) return { errors: { "": "That changed another scene than the one you are in now." } };
  const undo = isOtherScene || entry.dropped ? { ...entry.undo, scene: {} } : entry.undo;
  const reply = await runChange({ op: "change", action: "undo", id: character, game, undo }, backend);
  if (reply && !reply.errors) {
    withdrawProposals(backend, id);
    backend.markUndone(id);
  }
  return reply;
}
