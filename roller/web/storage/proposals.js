/**
 * The changes that wait for a character's owner to accept them. Python's side is play/fight/proposals.py.
 *
 * The device that made one keeps it, and sends it with every snapshot, until the character says that it is answered.
 * So it may arrive late or many times, and still counts once.
 */

import { ANSWERED_FIELD } from "../protocol/constants.js";
import { seats } from "./live-table.js";
import { isPlayersView } from "./secret-rows.js";

export const MAX_PROPOSALS = 200;

/** @typedef {Pick<import("./backends.js").StorageBackend, "getDeviceValue" | "setDeviceValue" | "read">} Backend */

/**
 * Lists the proposals that this device has made.
 * @param {Pick<Backend, "getDeviceValue">} backend
 */
export function ownProposals(backend) {
  return backend.getDeviceValue("proposals")?.offered ?? [];
}

/**
 * Lists all that are on offer, from this device and from the others at its table. The players' view has no secret ones.
 * @param {Pick<Backend, "getDeviceValue">} backend
 * @returns {Proposal[]}
 */
export function allProposals(backend) {
  const own = ownProposals(backend).filter(({ secret }) => !(secret && isPlayersView()));
  return [...own, ...seats().flatMap(([, seat]) => seat.proposals ?? [])];
}

/**
 * Whether a character's owner has accepted or dismissed a proposal.
 * @param {Proposal} proposal
 * @param {CharacterRecord | null | undefined} character
 */
function isAnswered({ id, to }, character) {
  return character?.id === to && String(character.fields[ANSWERED_FIELD]).split(" ").includes(id);
}

/**
 * Lists the proposals that wait for one of this device's characters.
 * @param {Pick<Backend, "getDeviceValue" | "read">} backend
 */
export function waitingProposals(backend) {
  return allProposals(backend).filter((each) => {
    const character = backend.read(`character:${each.to}`);
    return character && !isAnswered(each, character);
  });
}

/**
 * Adds to this device's proposals, and forgets those that have been answered.
 * @param {Backend} backend
 * @param {Proposal[]} added
 * @param {boolean} [isSecret] Whether their roll is. One for a player at the table is shown to them all the same.
 */
export function updateProposals(backend, added = [], isSecret = false) {
  const sheets = seats().map(([, { sheet }]) => sheet);
  const marked = added.map((each) => {
    const shared = sheets.some((sheet) => sheet?.id === each.to);
    return isSecret && !shared ? { ...each, shared, secret: true } : { ...each, shared };
  });
  const offered = [...ownProposals(backend), ...marked].filter((each) => {
    const copies = each.shared ? sheets : [backend.read(`character:${each.to}`)];
    return !copies.some((character) => isAnswered(each, character));
  });
  backend.setDeviceValue("proposals", offered.length ? { offered: offered.slice(-MAX_PROPOSALS) } : null);
}

/**
 * Takes back the proposals of a move that has been undone.
 * @param {Backend} backend
 * @param {string} entry The id of the move's log entry.
 */
export function withdrawProposals(backend, entry) {
  const offered = ownProposals(backend).filter(({ id }) => id !== entry);
  backend.setDeviceValue("proposals", offered.length ? { offered } : null);
}
