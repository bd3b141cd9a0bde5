/** <roller-discord>: where the GM pastes a webhook's address and gets the players' link, and anyone stops posting. */
import { channel, DISCORD_LINK_PREFIX, parseWebhook, updateChannel } from "../../discord/channel.js";
import { joinChannel } from "../../discord/invitation.js";
import { forgetPosts, WEBHOOK_DELETED } from "../../discord/outbox.js";
import { MountedElement, queryOne, setAttribute } from "../../page/dom.js";
import { isPrivateTicked } from "../../page/group-play.js";
import { isSecretPage } from "../../page/secrets.js";
import { copyToClipboard, pageUrl } from "../../page/sharing.js";
import { root } from "../../runtime/site.js";
import { setDeviceValue } from "../../storage/device.js";
import { onChange } from "../../storage/store.js";

const NOT_A_WEBHOOK =
  "That is not a Discord webhook's address, which starts with https://discord.com/api/webhooks/. In Discord, " +
  "choose Edit Channel, Integrations, Webhooks, then Copy Webhook URL.";

export class Discord extends MountedElement {
  /**
   * Finds one of the panel's text boxes.
   * @param {"address" | "name"} slot
   */
  #field(slot) {
    return /** @type {HTMLInputElement} */ (queryOne(this, `[data-slot="${slot}"]`));
  }

  connectedCallback() {
    queryOne(this, '[data-action="connect"]').onclick = () => this.#connect();
    queryOne(this, '[data-action="invite"]').onclick = () => copyToClipboard(playersLink(), "Players' link");
    queryOne(this, '[data-action="disconnect"]').onclick = () => {
      setDeviceValue("channel", null);
      forgetPosts();
    };
    this.#field("name").oninput = () => updateChannel({ name: this.#field("name").value });
    this.onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
      event.stopPropagation(); // a sheet around it would roll
      if (event.target === this.#field("address")) this.#connect();
    };
    for (const kind of ["channel", "privacy"]) onChange(kind, () => this.#render(), this.signal);
    this.#render();
  }

  #connect() {
    const field = this.#field("address");
    const address = parseWebhook(field.value);
    setAttribute(field, "aria-invalid", address ? null : true);
    queryOne(this, '[role="alert"]').textContent = address ? "" : NOT_A_WEBHOOK;
    if (!address) return;
    field.value = "";
    joinChannel(address, channel()?.name ?? "");
    this.#render();
    queryOne(this, '[data-action="invite"]').focus();
  }

  #render() {
    const settings = channel();
    const isConnected = Boolean(settings && !settings.dead);
    queryOne(this, '[data-slot="setup"]').hidden = isConnected;
    queryOne(this, '[data-slot="connected"]').hidden = !isConnected;
    queryOne(this, '[data-action="invite"]').hidden = !isConnected;
    queryOne(this, '[data-action="disconnect"]').hidden = !settings;
    queryOne(this, '[role="alert"]').textContent = settings?.dead ? WEBHOOK_DELETED : "";
    queryOne(this, '[data-slot="posting"]').textContent = isPrivateTicked()
      ? "Your rolls are private for now. Untick Private, at the top of the page, to post them."
      : "Your rolls go to the group's channel. Tick Private, at the top of the page, to keep one to yourself.";
    if (this.#field("name").value !== settings?.name) this.#field("name").value = settings?.name ?? "";
  }
}

/** Builds the link that connects players to the channel. It opens this play page if that is public, or else the home page. */
function playersLink() {
  const page = document.querySelector("roller-sheet") && !isSecretPage() ? pageUrl() : root;
  return page.href + DISCORD_LINK_PREFIX + encodeURIComponent(channel()?.address ?? "");
}
