/** A character's roll that is not over: it waits for an answer or a die, or it offers moves, such as taking damage. */

/** @typedef {import("./homes.js").Home} Home */

/**
 * @param {Home} home
 * @param {string | null | undefined} character
 */
export function unfinished(home, character) {
  return home.onDevice(`unfinished:${character}`);
}

/**
 * @param {Home} home
 * @param {string | null | undefined} character
 * @returns {boolean} Whether thrown dice wait for an answer, so that a new roll would be a free reroll.
 */
export function mustAnswer(home, character) {
  const { waiting, thrown } = unfinished(home, character)?.reply ?? {};
  return waiting === "answer" && Boolean(thrown);
}

/**
 * Offers come back when the one that was taken is undone, and go when the roll that made them is.
 * @param {Home} home
 * @param {string} character
 */
export function openOffers(home, character) {
  const { reply, taken } = unfinished(home, character) ?? {};
  /** @param {string | undefined} id */
  const isUndone = (id) => home.read(`log:${id}`)?.undone;
  return !reply?.offers?.length || isUndone(reply.entry?.id) || (taken && !isUndone(taken)) ? [] : reply.offers;
}

/**
 * @param {Home} home
 * @param {Ask<"change">} request
 * @returns {string} Why this move cannot be made now, if it cannot.
 */
export function objectionTo(home, { id, answers }) {
  if (answers?.length) return unfinished(home, id)?.reply.waiting ? "" : "That question has been answered already.";
  return mustAnswer(home, id)
    ? "This character's dice are already thrown. Answer the question on its sheet first."
    : "";
}

/**
 * @param {Home} home
 * @param {Ask<"change">} request
 * @param {Reply<"change">} reply
 */
export function noteMove(home, request, { save, scene: _scene, migrated: _migrated, ...reply }) {
  const id = save?.id ?? request.id;
  const [key, last] = [/** @type {const} */ (`unfinished:${id}`), unfinished(home, id)];
  if (reply.waiting || reply.offers?.length) {
    home.keepOnDevice(key, { request: { ...request, id }, reply });
  } else if (reply.entry && last?.reply.offers?.includes(request.move ?? "")) {
    home.keepOnDevice(key, { ...last, taken: reply.entry.id });
  } else if (last && (reply.entry || last.reply.waiting)) {
    home.keepOnDevice(key, null);
  }
}
