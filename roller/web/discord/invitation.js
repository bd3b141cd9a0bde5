/** Handles a link that invites a player to post rolls to the group's channel. */
import { createButton, createElement } from "../page/dom.js";
import { dismiss, notify, openDialog, showToast } from "../page/notices.js";
import { MAX_NAME_LENGTH } from "../protocol/constants.js";
import { channel, DISCORD_LINK_PREFIX, parseWebhook, updateChannel } from "./channel.js";
import { startPosting } from "./outbox.js";

/** @type {{address: string, dialog: HTMLDialogElement} | undefined} The last invitation that was shown. */
let offered;

export function initDiscord() {
  addEventListener("hashchange", handleInvitationLink);
  handleInvitationLink();
  startPosting();
}

/**
 * Starts posting to a channel.
 * @param {string} address
 * @param {string} name
 */
export function joinChannel(address, name) {
  updateChannel({ address, name, dead: false, ...(address === channel()?.address ? {} : { notBefore: 0 }) });
  dismiss("discord");
}

/**
 * Offers the channel in the page's URL, if there is one.
 * The secret leaves the address bar at once, whatever the answer, so that it cannot be shared by accident.
 */
function handleInvitationLink() {
  if (!location.hash.startsWith(DISCORD_LINK_PREFIX)) return;
  const address = parseWebhook(location.hash);
  history.replaceState(history.state, "", location.pathname + location.search);
  if (offered?.dialog.open && offered.address === address) return; // Material may put the fragment back a moment later
  offered?.dialog.close();
  if (address) showInvitation(address);
  else notify("discord", "This link holds no Discord webhook address, so nothing changed. Ask your GM for it again.");
}

/**
 * Asks the player whether to post to a channel.
 * @param {string} address
 */
function showInvitation(address) {
  const current = channel();
  const name = createElement("input", {
    type: "text",
    id: "r-invited-name",
    maxLength: MAX_NAME_LENGTH,
    value: current?.name ?? "",
  });
  const label = createElement("label", { htmlFor: name.id }, "Your name, for rolls made without a character");
  const accept = createButton("Post my rolls", () => {
    joinChannel(address, name.value);
    dialog.close();
    showToast("Your rolls will be posted. Tick Private, at the top, to keep one to yourself.");
  });
  accept.className = "r-primary";
  const decline = createButton("No thanks", () => dialog.close());
  decline.autofocus = true;
  const dialog = openDialog(
    "Post your rolls to Discord?",
    createElement("p", {}, "The channel in this link would see who rolled, the dice and the result, and nothing else."),
    current && current.address !== address
      ? createElement("p", {}, "It takes the place of the channel that you have now.")
      : "",
    createElement("div", { className: "r-field" }, label, name),
    createElement("div", { className: "r-options" }, accept, decline),
  );
  offered = { address, dialog };
}
