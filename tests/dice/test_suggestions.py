"""An error may offer a rewritten expression only if that expression is accepted."""

import re
from random import Random

import pytest

from roller.dice.notation.parser import parse
from roller.errors import RollerError
from tests.helpers import refusal, rule

NAMES = ["stat", "level"]


def message(text, names=NAMES):
    return str(refusal(parse, text, names))


@pytest.mark.parametrize(
    "text",
    [
        "2d6 x stat",
        "2d6 X stat + 1",
        "2d6xstat",
        "2d6x stat",
        "4d6kh3 x level",
        "2d6 x d4",
        "2d6 x -1",
        "2d6 x max(stat, 1)",
        "{d6, d8}kh1 x stat",
        "(2d6 + 1) x stat",
        "level x stat",
        "2 x stat",
    ],
)
def test_an_x_before_an_operand_is_a_times_sign(text):
    assert message(text).endswith(f"To multiply, write {re.sub('[xX]', '*', text, count=1)}.")


def test_a_rule_is_told_to_multiply_with_a_star():
    assert "write 2d6 * stat" in str(refusal(rule, "inputs: {stat: 1}\nroll: 2d6 x stat"))


def test_an_x_before_an_unknown_word_is_a_times_sign_with_no_rewrite():
    assert message("2d6 x stat", names=[]).endswith("Write * to multiply.")


@pytest.mark.parametrize(("text", "ours"), [("2d6x", "2d6!"), ("2d6x + 1", "2d6! + 1"), ("4d6xkh3", "4d6!kh3")])
def test_an_x_with_no_operand_is_an_explosion(text, ours):
    assert message(text).endswith(f"To explode, write {ours}.")


@pytest.mark.parametrize(
    "text", ["(4d6-3d6)kh1", "(2d6*2)dl1", "(4d6-3d6)dh1", "(2d6+1)kh1", "(d6-1)kh1", "max(d6, d8)kh1"]
)
def test_braces_are_not_offered_for_what_is_no_pool(text):
    assert "a total takes no modifier" in message(text)
    assert "{" not in message(text)


@pytest.mark.parametrize("text", ["6#4d6k3", "6x4d6k3", "6 4d6k3", "6 X 4d6k3", "/r 6 4d6k3", "6xd20", "6x 3W6"])
def test_a_count_of_repeats_gets_one_hint(text):
    hint = message(text).partition(": ")[2]
    assert hint == message("6#4d6k3").partition(": ")[2]
    assert "roll again for each repeat" in hint


def test_a_rewrite_keeps_the_rest_of_the_expression():
    assert "Write 1 + 4d6ro1kh3 >= 9 to reroll once" in message("1 + 4d6r1kh3 >= 9")
    assert "write 2 * {d6+d8}k1 + 3." in message("2 * (d6+d8)k1 + 3")
    assert "write" not in message("d6 + 5 + d8 k1")


DICE = ["d6", "2d6", "4d6", "3d20", "4dF", "d{1,1}", "d1", "(stat)d6", "(d6+d8)", "(4d6-3d6)", "{d6, d8}", "stat", "3"]
MODIFIERS = [
    *("kh1", "k2", " k1", "dl1", "!", "!>4", "! >= 1", "!=1", "ro1", "min2", "cs>4", "u", ">=8"),
    *("r1", "r<9", "uo", "km1", "mi2", "ma1", "pl1", "-L", "b3", "e6", "e9", "x", "t4", "ir1"),
    *(" drop lowest", " keep highest 2", " exploding", " reroll 7s", " with advantage", " vs 15"),
]
JOINS = [" + ", " + ", " - ", " x ", " / ", " and ", " plus "]
FRAMES = ["%s", "%s", "%s", "%s", "count(%s)", "if(%s, 1, 0)", "max(%s, 2)", "(%s"]

OFFER = re.compile(r"(?:[Ww]rite|once, or) (.+?)(?= to reroll once| to keep rerolling|\.$|\. )")
ADVICE_IN_WORDS = re.compile(r"\* to multiply|it as in|a rule that|0d6 for no dice|rr, or remove")


def mistyped(random):
    def term():
        return random.choice(DICE) + "".join(random.choices(MODIFIERS, k=random.choice([0, 1, 1, 2])))

    text = term()
    if random.random() < 0.4:
        text += random.choice(JOINS) + term()
    return random.choice(FRAMES) % text


def test_every_expression_that_an_error_offers_is_accepted():
    """Offers are taken from the message as a user reads it, so one that bypasses the check is found too."""
    random = Random(1)
    offers = {}
    for _ in range(6000):
        text = mistyped(random)
        try:
            parse(text, NAMES)
        except RollerError as error:
            for offer in OFFER.findall(str(error)):
                if not ADVICE_IN_WORDS.match(offer):
                    offers[offer] = text

    refused = {}
    for offer, text in offers.items():
        try:
            parse(offer, NAMES)
        except RollerError:
            refused[text] = offer
    assert not refused
    assert len(offers) > 300
