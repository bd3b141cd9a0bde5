from fractions import Fraction

import pytest

from roller.declared.document import find_mechanic, read_document
from tests.helpers import refusal

FILE = """\
---
title: Notes
---

# Notes

| Item | Price |
| --- | --- |
| Rope | 2 |

| d4 | Weather |
| --- | --- |
| 1-3 | Dry |
| 4 | Wet |

^sky

> ```roller
> title: Coin toss
> roll: d2
> outcomes: {1: Heads, 2: Tails}
> examples: [{faces: [1]}]
> ```

```roller
sheet: Hero
```

```roller
mechanic: dread.check
```
"""


@pytest.mark.parametrize("text", [FILE, FILE.replace("\n", "\r\n"), FILE.replace("\n", "\r"), f"\ufeff{FILE}"])
def test_a_file_gives_its_entries_in_order(text):
    assert [entry[:3] for entry in read_document(text)] == [
        ("table", "sky", 11),
        ("rule", "coin-toss", 18),
        ("sheet", "hero", 25),
        ("calculator", "dread-check", 29),
    ]


@pytest.mark.parametrize(
    ("name", "outcome", "chance"), [("", "Wet", "1/4"), ("^sky", "Dry", "3/4"), ("Coin toss", "Tails", "1/2")]
)
def test_a_name_finds_a_rule_or_a_table(name, outcome, chance):
    assert find_mechanic(FILE, name).odds({}).outcomes[outcome] == Fraction(chance)


def test_refusals_name_the_line_in_the_file_or_the_nearest_name():
    assert refusal(find_mechanic, FILE.replace("roll: d2", "roll: d2 +"), "coin-toss").line == 20
    assert 'Did you mean "coin-toss"' in str(refusal(find_mechanic, FILE, "coin-tos"))
    assert "no rule or table" in str(refusal(find_mechanic, "# Only prose"))


def test_a_table_that_cannot_be_read_says_why_only_when_it_is_all_there_is():
    broken = "| d6 | Find |\n| --- | --- |\n| 1-4 | A |\n| 3-6 | B |\n\n"
    assert "overlap" in str(refusal(find_mechanic, broken))
    assert find_mechanic(broken + "```roller\nroll: d8\n```").title == "d8"
