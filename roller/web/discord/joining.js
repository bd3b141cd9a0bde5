/** What every page has for the group's channel: the question that a GM's link asks. */
import { make, makeButton } from "../page/dom.js";
import { confirmBriefly, dismiss, notify } from "../page/notices.js";
import { changeChannel, channel, MARK, webhookIn } from "./channel.js";
import { startPosting } from "./outbox.js";

/** @type {string | null} The address that the last link held. */
let offered = null;

export function followChannel() {
  addEventListener("hashchange", offerLinked);
  offerLinked();
  startPosting();
}

/**
 * @param {string} address
 * @param {string} name
 */
export function join(address, name) {
  changeChannel({ address, name, dead: false, ...(address === channel()?.address ? {} : { notBefore: 0 }) });
  dismiss("discord");
}

/** The secret leaves the address bar at once, whatever the answer, so that it cannot be shared by accident. */
function offerLinked() {
  if (!location.hash.startsWith(MARK)) return;
  const address = webhookIn(location.hash);
  history.replaceState(history.state, "", location.pathname + location.search);
  const open = document.querySelector(".r-invitation");
  if (open && address === offered) return; // Material may put the fragment back a moment later
  open?.remove();
  offered = address;
  if (address) ask(address);
  else notify("discord", "This link holds no Discord webhook address, so nothing changed. Ask your GM for it again.");
}

/** @param {string} address */
function ask(address) {
  const current = channel();
  const name = make("input", { type: "text", id: "r-invited-name", maxLength: 80, value: current?.name ?? "" });
  const label = make("label", { htmlFor: name.id }, "Your name, for rolls made without a character");
  const accept = makeButton("Post my rolls", () => {
    join(address, name.value);
    dialog.close();
    confirmBriefly("Your rolls will be posted. Tick Private, at the top, to keep one to yourself.");
  });
  accept.className = "r-primary";
  const decline = makeButton("No thanks", () => dialog.close());
  decline.autofocus = true;
  const dialog = make(
    "dialog",
    { className: "r-invitation md-typeset", ariaLabel: "Post your rolls to Discord?" },
    make("p", { className: "r-title" }, "Post your rolls to Discord?"),
    make("p", {}, "The channel in this link would see who rolled, the dice and the result, and nothing else."),
    current && current.address !== address ? make("p", {}, "It takes the place of the channel that you have now.") : "",
    make("div", { className: "r-field" }, label, name),
    make("div", { className: "r-options" }, accept, decline),
  );
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}
