import json

import pytest

import roller
from roller.browser import handle
from roller.mechanics.faces import NeedsDiceError
from roller.mechanics.mechanic import NotationMechanic
from roller.views.calculators.calculator import calculator_html, main_inputs
from roller.views.calculators.faces_hint import faces_hint
from roller.views.calculators.gm_tools import WANTED
from roller.views.roll import typed_caption, verdict_html
from tests.helpers import GAMES

ROLLED = [each for game in GAMES.games() for each in game.mechanics.values() if each.uses_dice]


@pytest.mark.parametrize(
    ("name", "preset", "shown"),
    [
        ("flesh-and-restraint.check", {}, ["stat", "dc"]),
        ("flesh-and-restraint.favor", {}, ["favors", "dc"]),
        ("flesh-and-restraint.vote", {}, ["players", "votes"]),
        ("dread.check", {}, ["attribute", "equipment"]),
        ("dread.check", {"hobby": True}, ["attribute", "hobby"]),
    ],
)
def test_the_inputs_in_view(name, preset, shown):
    mechanic = GAMES.mechanic(name)
    assert main_inputs(mechanic, mechanic.read(preset)) == shown


@pytest.mark.parametrize("target", [*(m.id for m in ROLLED), "d2", "d4!", "4dF", "d%", "2d6ro1", "d{2,4,8}", "d66"])
def test_the_hint_for_real_dice_is_accepted(target):
    mechanic = GAMES.mechanic(target) if "." in target else NotationMechanic(target)
    faces = faces_hint(mechanic, mechanic.read({})).example.removeprefix("e.g. ")
    try:
        assert roller.roll(target, faces=faces).faces
    except NeedsDiceError:  # the page asks for the rest of a long roll
        assert faces.count(",") == 19


@pytest.mark.parametrize("text", ["draw(5, d13, 4)", "draw(9, d10)", "draw(3, d3)", "draw(6, d2, 3) + d6"])
def test_the_hint_for_real_cards_is_a_hand_that_the_deck_has(text):
    faces = faces_hint(NotationMechanic(text), {}).example.removeprefix("e.g. ")
    assert len(roller.roll(text, faces=faces).faces) == faces.count(",") + 1


@pytest.mark.parametrize(
    ("text", "label", "caption", "uses"),
    [
        ("2d6", "I rolled real dice", "Your dice", "2 dice"),
        ("straight(draw(2, d13, 4))", "I drew real cards", "Your cards", "2 cards"),
        ("draw(1, d13) + d6", "I used real dice and cards", "Your dice and cards", "1 die and 1 card"),
    ],
)
def test_cards_are_called_cards(text, label, caption, uses):
    assert f">{label}<" in calculator_html("test", NotationMechanic(text), {})
    assert typed_caption(roller.roll(text, faces=[1, 2])) == caption
    with pytest.raises(roller.RollerError, match=f"this roll uses {uses}[.]"):
        roller.roll(text, faces=[1, 2, 3])


def test_an_example_follows_the_policy_and_has_no_log_entry():
    request = {"op": "roll", "mechanic": "dread.check", "inputs": {"hobby": "yes"}, "faces": "2", "example": True}
    reply = json.loads(handle(json.dumps(request)))
    assert (reply["outcome"], reply["value"]) == ("success", 2)
    assert "entry" not in reply


@pytest.mark.parametrize("typed", ["65", "65%", " 65 % "])
def test_a_wanted_chance_may_have_its_sign(typed):
    assert WANTED.parse(typed) == 65


def test_a_count_is_named_before_its_number():
    assert "Successes:</span> <strong>1<" in verdict_html(GAMES.mechanic("flesh-and-restraint.pool"), None, 1)
