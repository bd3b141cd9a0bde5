from fractions import Fraction

import pytest

import roller
from roller.book.source_files import FolderFiles
from roller.book.targets import local_games
from tests.helpers import page_of, refusal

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


@pytest.fixture
def odds(tmp_path):
    def of(text, name="", path="notes.md"):
        (file := tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8")
        return roller.odds(f"{file}#{name}")

    return of


@pytest.mark.parametrize("text", [FILE, FILE.replace("\n", "\r\n"), FILE.replace("\n", "\r"), f"\ufeff{FILE}"])
def test_a_file_gives_its_blocks_in_order(text):
    assert [(block.kind, block.line) for block in page_of(text).blocks] == [
        ("rule", 18),
        ("sheet", 25),
        ("calculator", 29),
    ]


@pytest.mark.parametrize(
    ("name", "outcome", "chance"), [("", "Wet", "1/4"), ("^sky", "Dry", "3/4"), ("Coin toss", "Tails", "1/2")]
)
def test_a_name_finds_a_rule_or_a_table(odds, name, outcome, chance):
    assert odds(FILE, name).outcomes[outcome] == Fraction(chance)


def test_refusals_name_the_line_in_the_file_or_the_nearest_name(odds):
    assert refusal(odds, FILE.replace("roll: d2", "roll: d2 +"), "coin-toss").line == 20
    assert 'Did you mean "coin-toss"' in str(refusal(odds, FILE, "coin-tos"))
    assert "no rule or table" in str(refusal(odds, "# Only prose"))


def test_a_table_that_cannot_be_read_says_why_only_when_it_is_all_there_is(odds):
    broken = "| d6 | Find |\n| --- | --- |\n| 1-4 | A |\n| 3-6 | B |\n\n"
    assert "overlap" in str(refusal(odds, broken))
    assert odds(broken + "```roller\nroll: d8\n```").mean == 4.5


def test_whoever_has_the_file_can_roll_its_secrets_despite_a_mistake_on_another_page(odds):
    refusal(odds, "```roller\nroll: [\n```", path="docs/g/broken.md")
    assert odds(f"---\npublish: false\n{FILE[4:]}", "coin-toss", "docs/g/plot.md").outcomes["Tails"] == 0.5
    assert odds("## Loot {.secret}\n|d2|X|\n|-|-|\n|1|a|\n|2|b|", "loot", "docs/g/inn.md").outcomes["a"] == 0.5


def test_a_name_with_a_space_is_one_name_everywhere(odds, tmp_path, monkeypatch):
    for name in ("Big Move", "big-move"):
        assert odds("```roller\nname: Big Move\nroll: d4\n```", name, "docs/g/a.md").mean == 2.5
    (tmp_path / "mkdocs.yml").touch()
    monkeypatch.chdir(tmp_path)
    assert list(local_games().game("g").mechanics) == ["big-move"]


def test_a_rule_that_stands_alone_reads_no_other_file(odds, tmp_path, monkeypatch):
    odds("```roller\ntitle: Other\nroll: d4\n```\n", path="docs/game/other.md")
    monkeypatch.setattr(FolderFiles, "paths", property(lambda _: pytest.fail("The folder was listed.")))
    assert odds("```roller\nroll: d6\n```\n", path="docs/game/rules.md").mean == Fraction(7, 2)


def test_a_number_in_a_name_counts_the_rules_of_the_whole_game(odds):
    odds("```roller\ntitle: Attack\nroll: d2\n```\n", path="docs/game/a.md")
    both = "```roller\ntitle: Attack\nroll: d4\n```\n\n```roller\ntitle: Attack\nroll: d6\n```\n"
    means = [odds(both, name, "docs/game/b.md").mean for name in ("attack", "attack-2", "attack-3")]
    assert means == [Fraction(5, 2), Fraction(5, 2), Fraction(7, 2)]


def test_a_secret_rule_is_rolled_and_one_in_a_comment_or_an_uncited_footnote_is_not(odds):
    in_comment = "%%\n```roller\nroll: d2\n```\n%%\n\n"
    in_footnote = "[^unused]: Words.\n\n    ```roller\n    roll: d4\n    ```\n\n"
    secret = "> [!secret]\n> ```roller\n> roll: d6\n> ```\n"
    assert odds(in_comment + in_footnote + secret).mean == Fraction(7, 2)
