from fractions import Fraction

import pytest

import roller
from tests.helpers import refusal


@pytest.mark.parametrize("typed", [-3, -3.0, "-3", " −3 ", "–3", Fraction(-3)])
def test_numbers_as_people_type_them(typed):
    assert roller.roll("elder-days.check", bonus=typed, faces="10").value == 7


@pytest.mark.parametrize("typed", [1.5, "1.5", "1,5", "1½", Fraction(3, 2)])
def test_halves(typed):
    check = {"stat": 2, "dc": typed, "reading": "successes"}
    assert roller.roll("flesh-and-restraint.check", faces=[3, 5], **check).outcome == "success"
    assert roller.roll("flesh-and-restraint.check", faces=[3, 3], **check).outcome == "failure"


@pytest.mark.parametrize("typed", ["", "abc", 7, 0, 2.5, "1,000", True, None, float("nan"), [3], 10**5000], ids=type)
def test_a_wrong_number_names_its_field_and_range(typed):
    error = refusal(roller.roll, "dread.check", attribute=typed)
    assert error.field == "attribute"
    assert "from 1 to 6" in str(error)


@pytest.mark.parametrize(
    ("target", "inputs", "advice"),
    [
        ("dread.chek", {}, 'Did you mean "dread.check"'),
        ("dred.check", {}, 'Did you mean "dread.check"'),
        ("dread", {}, "dread.check"),
        ("dread.check", {"hoby": True}, 'Did you mean "hobby"'),
        ("dread.check", {"hobby": "maybe"}, "yes or no"),
        ("dread.check", {"equipment": "overkil"}, 'Did you mean "overkill"'),
        ("flesh-and-restraint.pool", {"sides": 7}, "6, 8, 10 or 12"),
        ("facets.check", {"tie_bonus": "d4>2"}, "Remove the comparison"),
        ("facets.check", {"tie_bonus": "2d"}, "tie_bonus"),
        ("d6", {"bonus": 1}, "remove it"),
        (6, {}, "as text"),
        ("d6", {"faces": [7]}, "1 to 6"),
        ("d10", {"faces": [0]}, "0 means 10"),
        ("d6", {"faces": "x"}, "not a face"),
        ("d6", {"faces": 3}, "a list"),
        ("d6", {"faces": [1, 2, 3]}, "Remove the last 2 faces"),
        ("elder-days.check", {"faces": [20]}, "1 more d20 (Natural 20"),
        ("d6", {"faces": [1], "seed": 1}, "one or the other"),
    ],
)
def test_refusals_give_the_fix(target, inputs, advice):
    assert advice in str(refusal(roller.roll, target, **inputs))


@pytest.mark.parametrize("typed", ["5,2", "5 2", " 5, 2, ", "5;2", "[5, 2]", "5+2", "5 + 2", (5, 2)])
def test_faces_as_people_type_them(typed):
    assert roller.roll("2d6", faces=typed).faces == (5, 2)


def test_fudge_faces_may_be_signs():
    assert roller.roll("4dF", faces="+ - 0 +").faces == (1, -1, 0, 1)
