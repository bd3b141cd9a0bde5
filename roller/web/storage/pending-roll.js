/** A character's unfinished roll: it waits for an answer or a die, or offers follow-up moves such as taking damage. */

/** @typedef {import("./backends.js").StorageBackend} StorageBackend */

/**
 * Returns whose roll a request is: a character's id, or a name for the GM of its game.
 * @param {Partial<ChangeRequest>} request
 */
export function rollOwner({ id, game, for_scene }) {
  return for_scene ? `gm-${game}` : (id ?? "");
}

/**
 * Returns a character's unfinished roll, if there is one.
 * @param {StorageBackend} backend
 * @param {string | null | undefined} character
 */
export function pendingRoll(backend, character) {
  return backend.getDeviceValue(`unfinished:${character}`);
}

/**
 * Whether the character has to answer a question before rolling again.
 * @param {StorageBackend} backend
 * @param {string | null | undefined} character
 * @returns {boolean} Whether thrown dice wait for an answer, so that a new roll would be a free reroll.
 */
export function mustAnswer(backend, character) {
  const { waiting, thrown } = pendingRoll(backend, character)?.reply ?? {};
  return waiting === "answer" && Boolean(thrown);
}

/**
 * Returns the follow-up moves that can be played now.
 * Offers come back when the one that was taken is undone, and go when the roll that made them is.
 * @param {StorageBackend} backend
 * @param {string} character
 */
export function openOffers(backend, character) {
  const { reply, taken } = pendingRoll(backend, character) ?? {};
  /** @param {string | undefined} id */
  const isUndone = (id) => backend.read(`log:${id}`)?.undone;
  return !reply?.offers?.length || isUndone(reply.entry?.id) || (taken && !isUndone(taken)) ? [] : reply.offers;
}

/**
 * Checks a move against the character's unfinished roll.
 * @param {StorageBackend} backend
 * @param {PythonRequest<"change">} request
 * @returns {string} Why this move cannot be made now, if it cannot.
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
  const [key, last] = [/** @type {const} */ (`unfinished:${owner}`), pendingRoll(backend, owner)];
  if (reply.waiting || reply.offers?.length) {
    backend.setDeviceValue(key, { request: { ...request, id }, reply });
  } else if (reply.entry && last?.reply.offers?.includes(request.move ?? "")) {
    backend.setDeviceValue(key, { ...last, taken: reply.entry.id });
  } else if (last && (reply.entry || last.reply.waiting)) {
    backend.setDeviceValue(key, null);
  }
}
