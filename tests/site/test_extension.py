import re
import subprocess
import sys

import markdown

from tests.sites import SETTINGS, build, tiny


def convert(text):
    return markdown.markdown(text, extensions=["roller", "tables", "fenced_code", "admonition"])


def test_the_extension_stands_alone():
    assert "<roller-widget" in convert("!!! note\n    ```roller\n    roll: d6\n    ```")
    assert "<roller-" not in convert("````\n```roller\nnonsense\n```\n````\n\n`` `dice: d6` `` and `dice`")
    check = "import roller.site.extension, roller.site.bundle, sys; sys.exit('mkdocs' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def test_a_blocks_keys_are_read_in_any_letter_case():
    assert "<roller-log" in convert("```roller\nShow: log\n```")


def test_tables_with_negative_and_open_ranges_gain_their_chances():
    table = convert("| 4dF | Mood |\n|--|--|\n| −2 or less | **Grim** |\n| -1–1 | Calm |\n| 2+ | Glad & *merry* |")
    assert re.findall(r"<td>([\d.]+%)", table) == ["18.5%", "63.0%", "18.5%"]
    assert "<roller-widget" not in convert("| d6 | d8 |\n|--|--|\n| dagger | sword |")


def test_a_table_stays_a_table_with_one_button():
    even = convert("| `dice: 1d2` | Find |\n|--|--|\n| 1 | Rope |\n| 2 | Coin |\n^finds")
    assert re.findall(r'<button[^>]*data-action="roll"[^>]*>(.*?)<', even) == ["Roll"]
    assert re.findall(r"<th>(.*?)</th>", even) == ["1d2", "Find"]
    assert re.search(r'<div class="r-rollable" id="\^finds">.*id="table-find-1d2"', even, re.DOTALL)
    assert ">Roll d4<" in convert("Roll d4:\n\n| | |\n|--|--|\n| 1 | Rope |\n| 2-4 | Coin |")


def test_tables_with_one_title_keep_their_numbered_anchors():
    twice = convert("| 2d6 | The day brings |\n|--|--|\n| 2+ | Rain |\n\n" * 2)
    assert re.findall(r'id="(table[^":]*)"', twice) == ["table-the-day-brings-2d6", "table-the-day-brings-2d6-2"]


def test_outside_the_games_of_an_ordinary_site_only_blocks_dice_and_dice_tables_change(tmp_path):
    prose = (
        "---\ntags: [it]\n---\n# Logins\n\nCORP\\alice ran 5% for 2d6 [[days]]. "
        "==Hi== {a}\n- b\n\n[Notes](/it/used.txt)\n\n| Key | Use |\n|-|-|\n| a | b | c |\n\n1) x\n"
    )
    ours = "\n- ```roller\n  roll: d6\n  ```\n\n> | d2 | X |\n> |-|-|\n> | 1 | a |\n> | 2 | b |\n\nAnd `dice: d4`.\n"
    files = {"it/logins.md": prose, "it/used.txt": "x", "dice.md": prose + ours}
    with_us, without = (
        build(tiny(tmp_path / name, files, SETTINGS.replace(", roller", name))) for name in (", roller", " ")
    )
    assert with_us.article("it/logins") == without.article("it/logins")
    assert (with_us.site / "it/used.txt").exists()
    assert with_us.article("dice").startswith(without.article("dice").partition("1) x")[0])
    assert re.search(
        r'<li>.*<roller-widget.*<blockquote>\s*<div class="r-rollable">.*dice="d4"', with_us.article("dice"), re.S
    )


def test_a_sites_own_extensions_still_work_in_a_game(tmp_path):
    page = '```roller\nroll: d6\n```\n\n=== "One"\n    ++ctrl+c++ a\\*b\\* <c>\n    next\n\n```python\nx = 1\n```\n'
    extensions = (
        "markdown_extensions: [nl2br, pymdownx.keys, pymdownx.superfences, {pymdownx.tabbed: {alternate_style: yes}}]"
    )
    html = build(tiny(tmp_path, {"g/a.md": page}, SETTINGS + extensions)).article("g/a")
    for part in ('class="tabbed-block"', "<kbd", "a*b* &lt;c&gt;<br", '<span class="n">x</span>'):
        assert part in html
