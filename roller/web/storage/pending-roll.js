/** A character's unfinished roll: it waits for an answer or a die, or offers follow-up moves such as taking damage. */

import { editionKey } from "../runtime/site.js";

/** @typedef {import("./backends.js").StorageBackend} StorageBackend */

/**
 * Returns whose roll a request is: a character's id, or a name for the GM of its game.
 * @param {Partial<ChangeRequest>} request
 */
export function rollOwner({ id, game, for_scene }) {
  return for_scene ? `gm-${game}` : (id ?? "");
}

/**
 * Returns the device key of an owner's unfinished roll.
 * @param {string | null | undefined} owner
 */
export const pendingRollKey = (owner) => editionKey(/** @type {const} */ (`unfinished:${owner}`));

/**
 * Returns an owner's unfinished roll, if there is one.
 * @param {StorageBackend} backend
 * @param {string | null | undefined} owner
 */
export function pendingRoll(backend, owner) {
  return backend.getDeviceValue(pendingRollKey(owner));
}

/**
 * Whether thrown dice wait for an answer, so that a new roll would be a free reroll.
 * @param {StorageBackend} backend
 * @param {string | null | undefined} owner
 */
export function mustAnswer(backend, owner) {
  const { waiting, thrown } = pendingRoll(backend, owner)?.reply ?? {};
  return waiting === "answer" && Boolean(thrown);
}

/**
 * Returns the follow-up moves that can be played now.
 * Offers come back when the one that was taken is undone, and go when the roll that made them is.
 * @param {StorageBackend} backend
 * @param {string} owner
 */
export function openOffers(backend, owner) {
  const { reply, taken } = pendingRoll(backend, owner) ?? {};
  /** @param {string | undefined} id */
  const isUndone = (id) => backend.read(`log:${id}`)?.undone;
  return !reply?.offers?.length || isUndone(reply.entry?.id) || (taken && !isUndone(taken)) ? [] : reply.offers;
}

/**
 * Returns why an unfinished roll stops this move from being made now, or "" if it does not.
 * @param {StorageBackend} backend
 * @param {PythonRequest<"change">} request
 * @returns {string}
 */
export function whyMoveIsBlocked(backend, request) {
  const id = rollOwner(request);
  if (request.answers?.length)
    return pendingRoll(backend, id)?.reply.waiting ? "" : "That question has been answered already.";
  return mustAnswer(backend, id)
    ? "This character's dice are already rolled. Answer the question on its sheet first."
    : "";
}

/**
 * Saves, updates or clears the unfinished roll after a move.
 * @param {StorageBackend} backend
 * @param {PythonRequest<"change">} request
 * @param {Reply<"change">} reply
 */
export function updatePendingRoll(backend, request, { save, scene: _scene, migrated: _migrated, ...reply }) {
  const id = save?.id ?? request.id;
  const owner = rollOwner({ ...request, id });
  const [key, last] = [pendingRollKey(owner), pendingRoll(backend, owner)];
  if (reply.waiting || reply.offers?.length) {
    backend.setDeviceValue(key, { request: { ...request, id }, reply });
  } else if (reply.entry && last?.reply.offers?.includes(request.move ?? "")) {
    backend.setDeviceValue(key, { ...last, taken: reply.entry.id });
  } else if (last && (reply.entry || last.reply.waiting)) {
    backend.setDeviceValue(key, null);
  }
}
