/** Every change to a character goes through here: Python works it out from the stored record, and we store the reply. */
import { ask } from "../runtime/python.js";
import { addToLog } from "./records.js";
import { read, textAt, write } from "./store.js";

let askedToPersist = false;

/**
 * @param {Ask<"change">} request With no `id`, the change starts from the game's sample.
 * @returns {Promise<Reply<"change"> | null>}
 */
export async function change(request) {
  const key = /** @type {const} */ (`character:${request.id}`);
  const before = textAt(key);
  if (request.id && before === null && !["undo", "keep", "replace"].includes(request.action)) {
    return { errors: { "": "That character has been deleted. Undo the deletion in the roll log first." } };
  }
  const reply = await ask({ ...request, character: read(key), taken: before !== null });
  if (textAt(key) !== before) return change(request); // another tab got there first, so start from what it saved
  if (reply?.save) write(`character:${reply.save.id}`, reply.save);
  if (reply?.remove) write(`character:${reply.remove}`, null);
  if (reply?.entry) addToLog(reply.entry);
  if (reply?.save && !askedToPersist) {
    askedToPersist = true;
    navigator.storage?.persist?.().catch(() => false); // a refusal changes nothing: the page always advises exports
  }
  return reply;
}

/**
 * @param {string} id A log entry's.
 * @returns {Promise<Reply<"change"> | null>}
 */
export async function undo(id) {
  const entry = read(`log:${id}`);
  if (!entry?.undo || entry.undone) return { errors: { "": "That is already undone, or has left the log." } };
  const reply = await change({ op: "change", action: "undo", id: entry.undo.character, undo: entry.undo });
  if (reply?.save) write(`log:${id}`, { ...entry, undone: true });
  return reply;
}
