/** <roller-discord>: where the GM pastes a webhook's address and gets the players' link, and anyone stops posting. */
import { changeChannel, channel, MARK, webhookIn } from "../discord/channel.js";
import { join } from "../discord/joining.js";
import { DEAD, forgetPosts } from "../discord/outbox.js";
import { isPrivate } from "../page/company.js";
import { MountedElement, one, setAttribute } from "../page/dom.js";
import { copy, pageUrl } from "../page/sharing.js";
import { root } from "../runtime/site.js";
import { keepOnDevice } from "../storage/device.js";
import { onChange } from "../storage/store.js";

const NOT_A_WEBHOOK =
  "That is not a Discord webhook's address, which starts with https://discord.com/api/webhooks/. In Discord, " +
  "choose Edit Channel, Integrations, Webhooks, then Copy Webhook URL.";

export class Discord extends MountedElement {
  /** @param {"address" | "name"} slot */
  #field(slot) {
    return /** @type {HTMLInputElement} */ (one(this, `[data-slot="${slot}"]`));
  }

  connectedCallback() {
    one(this, '[data-action="connect"]').onclick = () => this.#connect();
    one(this, '[data-action="invite"]').onclick = () => copy(playersLink(), "Players' link");
    one(this, '[data-action="disconnect"]').onclick = () => {
      keepOnDevice("channel", null);
      forgetPosts();
    };
    this.#field("name").oninput = () => changeChannel({ name: this.#field("name").value });
    this.onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
      event.stopPropagation(); // a sheet around it would roll
      if (event.target === this.#field("address")) this.#connect();
    };
    for (const kind of ["channel", "privacy"]) onChange(kind, () => this.#draw(), this.signal);
    this.#draw();
  }

  #connect() {
    const field = this.#field("address");
    const address = webhookIn(field.value);
    setAttribute(field, "aria-invalid", address ? null : true);
    one(this, '[role="alert"]').textContent = address ? "" : NOT_A_WEBHOOK;
    if (!address) return;
    field.value = "";
    join(address, channel()?.name ?? "");
    this.#draw();
    one(this, '[data-action="invite"]').focus();
  }

  #draw() {
    const settings = channel();
    const live = Boolean(settings && !settings.dead);
    one(this, '[data-slot="setup"]').hidden = live;
    one(this, '[data-slot="connected"]').hidden = !live;
    one(this, '[data-action="invite"]').hidden = !live;
    one(this, '[data-action="disconnect"]').hidden = !settings;
    one(this, '[role="alert"]').textContent = settings?.dead ? DEAD : "";
    one(this, '[data-slot="posting"]').textContent = isPrivate()
      ? "Your rolls are private for now. Untick Private, at the top of the page, to post them."
      : "Your rolls go to the group's channel. Tick Private, at the top of the page, to keep one to yourself.";
    if (this.#field("name").value !== settings?.name) this.#field("name").value = settings?.name ?? "";
  }
}

/** From a play page it leads to that page, and from any other to the front of the book. */
function playersLink() {
  const page = document.querySelector("roller-sheet") ? pageUrl() : root;
  return page.href + MARK + encodeURIComponent(channel()?.address ?? "");
}
