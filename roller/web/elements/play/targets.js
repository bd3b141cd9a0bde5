/** Picking several targets for one move. Python draws the choices, and plays the move. */

import { queryAll, queryOne } from "../../page/dom.js";

/**
 * Picks or unpicks the target of a button or, given any other button, picks them all.
 * @param {HTMLElement} area The result area that holds the choices.
 * @param {HTMLElement} button
 */
export function pickTargets(area, button) {
  if (button.dataset.target) button.ariaPressed = String(button.ariaPressed !== "true");
  else for (const choice of queryAll(area, "[data-target]")) choice.ariaPressed = "true";
  queryOne(area, '[data-action="move-at-picked"]').toggleAttribute("disabled", !pickedKeys(area));
}

/**
 * Returns the keys of the picked targets, as they follow a move's key.
 * @param {HTMLElement} area
 */
export function pickedKeys(area) {
  return queryAll(area, '[data-target][aria-pressed="true"]')
    .map(({ dataset }) => dataset.target)
    .join(",");
}
