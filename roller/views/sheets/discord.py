"""The frame of the controls for posting rolls to Discord. The webhook's address never reaches Python or the build."""

from roller.play.limits import MAX_NAME_LENGTH
from roller.views.markup import Html, button, h


def discord_html() -> Html:
    return h(
        "roller-discord",
        h(
            "div",
            h(
                "p",
                "Post every roll to your group's channel. The GM pastes a webhook here, and gets a link for the rest.",
            ),
            _field("address", "Webhook address", placeholder="https://discord.com/api/webhooks/…"),
            h("div.r-options", button("Connect", action="connect")),
            data_slot="setup",
        ),
        h("p.r-error", role="alert"),
        h(
            "div",
            h("p", data_slot="posting"),
            _field("name", "Your name, for rolls made without a character", maxlength=MAX_NAME_LENGTH),
            data_slot="connected",
            hidden=True,
        ),
        h(
            "div.r-options",
            button("Copy the players' link", action="invite", hidden=True),
            button("Stop posting", action="disconnect", hidden=True),
        ),
        h("p.r-note", "The address and the link let anyone post to the channel, so share them only with your group."),
        data_search_exclude="true",
    )


def _field(slot: str, label: str, **attributes: object) -> Html:
    """A labelled text box. It has no `name`, so that it is never collected into a link with the page's inputs."""
    box = h("input", type="text", data_slot=slot, autocomplete="off", spellcheck="false", **attributes)
    return h("div.r-field", h("label", label, box))
