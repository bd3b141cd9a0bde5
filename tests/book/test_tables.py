from fractions import Fraction

import pytest

import roller
from roller.declared.table.rollable import MAX_LINK_DEPTH, MAX_TABLES
from roller.mechanics.sentence import Span
from tests.helpers import book_of, cases, refusal


def written(rows, above=""):
    """A table from its rows, with a slash between them."""
    head, *body = rows.split(" / ")
    return "\n".join([above, "", f"|{head}|", "|-" * (head.count("|") + 1) + "|", *(f"|{row}|" for row in body), ""])


def read_tables(text):
    return book_of({"page.md": text}).index.tables("page.md")


def read(text):
    [table] = read_tables(text)
    return table


def chances(table):
    """Each list's title, and then the chances of its results, in the table's order."""
    odds = ((each.title, each.odds(each.read({})).outcomes) for each in table.mechanics)
    return "; ".join(f"{title}: " + " ".join(f"{k}={v}" for k, v in found.items()) for title, found in odds)


@pytest.fixture
def saved(tmp_path):
    def save(text, name="page.md"):
        (path := tmp_path / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return str(path)

    return save


def roll_text(target, *faces, **inputs):
    roll = roller.roll(target, faces=faces, **inputs)
    return "\n".join([roll.outcome, *roll.steps, *roll.notes])


@pytest.mark.parametrize("case", cases("tables"), ids=lambda case: case["kind"])
def test_known_answers(case, saved):
    path = saved(case["markdown"])
    if case.get("plain"):
        table = read(case["markdown"])
        assert (table.mechanics, bool(table.problem)) == ([], "reason" in case["kind"])
    if "chances" in case:
        assert roller.odds(path).outcomes == {name: Fraction(each) for name, each in case["chances"].items()}
    if "faces" in case:
        result = roll_text(path, *case["faces"])
        assert all(words in result for words in case["says"])
        assert not any(words in result for words in case.get("never", ()))


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        # The die
        ("Roll (d20)|X / 1-10|a / 11-19|b / 20|c", "X (d20): a=1/2 b=9/20 c=1/20"),
        ("d20 Roll|X / 1-5|a / 6-20|b", "X (d20): a=1/4 b=3/4"),
        ("`dice: d6\\|nodice`|X / 1|a / 2-6|b", "X (d6): a=1/6 b=5/6"),
        ("d6 - Weather|X / 1|a / 2-6|b", "X (d6): a=1/6 b=5/6"),
        ("d12 + d8|X / 2-10|a / 11-20|b", "X (d12 + d8): a=11/24 b=13/24"),
        ("d{1,1,2}|X / 1|a / 2|b", "X (d{1,1,2}): a=2/3 b=1/3"),
        ("2 d2|X / 2|a / 3+|b", "X (2 d2): a=1/4 b=3/4"),
        ("2d6kh1|X / 1-3|a / 4-6|b", "X (2d6kh1): a=1/4 b=3/4"),
        ("4dF|X / −4 to −1|a / 0|b / +1 to +4|c", "X (4dF): a=31/81 b=19/81 c=31/81"),
        ("d66|X / 1-11|a / 12-66|b", "X (d66): a=1/6 b=5/6"),
        ("d6,d6|X / 11-16|a / 21-66|b", "X (d66): a=1/6 b=5/6"),
        ("d36|X / 11-26|a / 31-36|b", "X (d36): a=2/3 b=1/3"),
        ("d666|X / 111-166|a / 211-666|b", "X (d666): a=1/6 b=5/6"),
        ("W6|X / 1|a / 2-6|b", "X (d6): a=1/6 b=5/6"),
        ("2T6|X / 2-6|a / 7-12|b", "X (2d6): a=5/12 b=7/12"),
        ("Kind|d10 / a|1-2 / b|3-10", "Kind (d10): a=1/5 b=4/5"),
        ("Die Score|X / 01-50|a / 51-00|b", "X (at random): a=1/2 b=1/2"),
        ("|X / 1|a / 2|b / 3|c", "X (at random): a=1/3 b=1/3 c=1/3"),
        ("Roll<br>(1d4)<sup>1</sup>|X / 1|a / 2-4|b", "X (1d4): a=1/4 b=3/4"),
        ("1 d 4|X / 1|a / 2-4|b", "X (1 d 4): a=1/4 b=3/4"),
        ("d4 (+ level)|X / 1|a / 2+|b", "X (d4 + level): a=1/4 b=3/4"),
        # The ranges
        ("d100|X / 1~9<sup>1</sup>|a / 10 or greater|20<sup>2</sup>", "X (d100): a=9/100 20²=91/100"),
        ("d2|X / 1.|a / 2.|b", "X (d2): a=1/2 b=1/2"),
        ("d1000|X / 001-250|a / 251-000|b", "X (d1000): a=1/4 b=3/4"),
        ("d%|X / 00|a / 01–49|b / 50‑99|c", "X (d%): a=1/100 b=49/100 c=1/2"),
        ("d10|X / 0-1|a / 2-9|b", "X (d10): a=1/5 b=4/5"),
        ("d20|X / Less than 10|a / 10 to 15|b / Over 15|c", "X (d20): a=9/20 b=3/10 c=1/4"),
        ("d20|X / 1 (fumble)|a / **2-19**|b / 20+|c", "X (d20): a=1/20 b=9/10 c=1/20"),
        ("d6|X / ⚅|a / 4/5|b / 1, 2 or 3|c", "X (d6): a=1/6 b=1/3 c=1/2"),
        (
            "d44|X / " + " / ".join(f"{t}-{u}|{'ab'[t > 1]}" for t in range(1, 5) for u in range(1, 5)),
            "X (d44): a=1/4 b=3/4",
        ),
        # The layout
        ("d4|X / 1|a / |more / 2-4|b", "X (d4): a; more=1/4 b=3/4"),
        ("d2|A / 1|a / 2|b / d6|B / 1-2|c / 3-6|d", "A (d2): a=1/2 b=1/2; B (d6): c=1/3 d=2/3"),
        ("d2|X / **Wood**| / 1|a / 2|b / **Bog**| / 1|c / 2|d", "Wood (d2): a=1/2 b=1/2; Bog (d2): c=1/2 d=1/2"),
        ("d2|A|d2|B / 1|a|1|c / 2|b|2|d", "A (d2): a=1/2 b=1/2; B (d2): c=1/2 d=1/2"),
        ("d2|A|d3|B / 1|a|1|c / 2|b|2|d / ||3|e", "A (d2): a=1/2 b=1/2; B (d3): c=1/3 d=1/3 e=1/3"),
        ("d8|X||X / 1|a|3-4|c / 2|b|5-8|d", "X (d8): a=1/8 b=1/8 c=1/4 d=1/2"),
        ("d2|d4|X / 1|-|a / 2|1|b / |2-4|c", "X (d2 and d4): a=1/2 b=1/8 c=3/8"),
        ("d4/d2|1|2 / 1|a|b / 2-4|c|d", "d4 and d2: a=1/8 b=1/8 c=3/8 d=3/8"),
        ("d4 (low)|d4 (high)|X / 1-3|—|a / 4|1|b / —|2-4|c", "low (d4): a=3/4 b=1/4; high (d4): b=1/4 c=3/4"),
        ("d2|d4|X / 1||a / 2|1|b / |2-4|c", "X (d2): a=1/2 b=1/2; X (d4): b=1/4 c=3/4"),
        ("2d2|1|2 / 1|a|b / 2|c|d", "d2 and d2: a=1/4 b=1/4 c=1/4 d=1/4"),
        ("1|a / 2|b / 3|c", "A row at random: a=1/3 b=1/3 c=1/3"),
        ("Roll|A (d3)|B (d2) / 1|a|d / 2|b|e / 3|c|", "A (d3): a=1/3 b=1/3 c=1/3; B (d2): d=1/2 e=1/2"),
        (
            "d3|X / 1|{red|blue} eyes / 2|&Eacute;p&eacute;e / 3|&ast;c&ast;",
            "X (d3): {red|blue} eyes=1/3 Épée=1/3 *c*=1/3",
        ),
        ("d3 Rumours / a / b / c", "Rumours (d3): a=1/3 b=1/3 c=1/3"),
        ("d3|Number|X / 1|1|a / 2|1d4|b / 3|2|c", "Number (d3): 1 · a=1/3 1d4 · b=1/3 2 · c=1/3"),
        ("d2|Price / 1|10 / 2|20 / *Prices vary*|", "Price (d2): 10=1/2 20=1/2"),
    ],
)
def test_published_shapes_roll_with_the_right_chances(rows, expected):
    table = read(written(rows))
    assert (chances(table), table.problem) == (expected, None)


@pytest.mark.parametrize(
    ("above", "rows", "expected"),
    [
        ("Roll 2d6:", "Roll|X / 2-6|a / 7-12|b", "X (2d6): a=5/12 b=7/12"),
        ("## Gear (d4)\n\n### Hats", "|X / 1|a / 2-4|b", "X (d4): a=1/4 b=3/4"),
        ("## Rumours (d3)", "#|X / 1|a / 2-3|b", "X (d3): a=1/3 b=2/3"),
        (
            "## What is the worst you keep? Roll 1d4",
            "| / 1|a / 2-4|b",
            "What is the worst you keep? (1d4): a=1/4 b=3/4",
        ),
        ("Roll d4, with advantage by day.", "d4|X / 1|a / 2-4|b", "X (d4): a=1/4 b=3/4"),
        ("Roll 2d2 and keep the lower.", "2d2kl1|X / 1|a / 2|b", "X (2d2kl1): a=3/4 b=1/4"),
    ],
)
def test_the_line_above_may_name_the_die(above, rows, expected):
    assert chances(read(written(rows, above))) == expected


@pytest.mark.parametrize(
    ("above", "rows", "line", "reason"),
    [
        ("", "d100|X / 1-50|a / 50-100|b", 6, "overlap at 50"),
        ("", "d8|X / 1-6|a / 7|b", 6, "none covers 8 on d8"),
        ("", "d6|X / 3-1|a / 4-6|b", 5, "runs backwards"),
        ("", "d20|X / Natural 1|a / 2-19|b / Natural 20|c", 5, '"Natural 1" is not a range'),
        ("", "2d6|X / 11-36|a / 41-66|b", 5, "write d66"),
        ("", "2d10|X / 01-50|a / 51-00|b", 3, "Write d100"),
        ("", "d6zz|X / 1-3|a / 4-6|b", 3, "zz"),
        ("", "d6|X / Odd|a / Even|b", 5, '"Odd" is not a range'),
        ("", "d6 or d8|X / 1-6|a / 7-8|b", 3, "more than one roll"),
        ("", "Highest d6|X / 1-3|a / 4-6|b", 3, "2d6kh1"),
        ("", "Roll|X / 2-6|a / 7-12|b", 3, "names no die"),
        ("", "Dice|X / 1-3|a / 4-6|b", 3, "names no die"),
        ("Roll 2d6.", "Roll|X / 1-6|a / 7-12|b", 3, "names no die"),
        ("Roll 2d6.\n\nThen read on.", "Roll|X / 1-6|a / 7-12|b", 5, "names no die"),
        ("", "Roll|X / 1-25|a / 26-00|b", 3, "names no die"),
        ("Roll 2d6; the smaller die counts.", "Roll|X / 1-3|a / 4-6|b", 3, "names no die"),
        ("Roll two d6.", "Roll|X / 1-3|a / 4-6|b", 3, "names no die"),
        ("Roll 2d6; the smaller die counts.", "d6|X / 1-3|a / 4-6|b", 3, "2d6kl1"),
        ("", "2D|X / 2-6|a / 7-12|b", 3, "names no die"),
        ("", "d6 + 2 × depth|X / 1-6|a / 7+|b", 3, "not dice notation"),
        ("Roll your dice and read the highest.", "|X / 1-3|a / 4-6|b", 3, "names no die"),
        ("Roll 2d6 and use the lowest.", "d6|X / 1-3|a / 4-6|b", 3, "2d6kl1"),
        ("", "d4|X / " + " / ".join(["1|a"] * 10_001), 3, "20,000 cells"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_nothing_is_rolled_on_a_guess(above, rows, line, reason):
    table = read(written(rows, above))
    assert (table.mechanics, table.problem.line) == ([], line)
    assert reason in str(table.problem)


@pytest.mark.parametrize(
    ("above", "rows"),
    [
        ("", "Level|Bonus / 1-4|2 / 5-10|3 / 11-20|4"),
        ("", "#|Step / 1|a / 2|b / 3|c / 4|d"),
        ("", "|X / 1|a / 2-3|b / 4|c"),
        ("Each blow deals d6.", "|X / 1|a / 2|b / 3|c / 4|d"),
        ("Roll d4 + level.", "|X / 1|a / 2|b / 3|c / 4|d"),
        ("", "Hit Die|Class / d6|a / d8|b"),
        ("", "d0"),
        ("", "d6|d8 / dagger|sword"),
        ("", "Sickle (d4) / a / b / c / d"),
        ("Look up your wound, based on the damage.", "|X / 1|a / 2|b / 3|c / 4|d"),
        ("<!-- plain -->", "d4|X / 1|a / 2-4|b"),
        ("<!-- plain -->", "d4|X / 1|a / 4|b"),
    ],
)
def test_other_tables_are_left_alone(above, rows):
    table = read(written(rows, above))
    assert (table.mechanics, table.problem) == ([], None)


def test_rows_just_out_of_reach_are_reported_and_the_rest_roll():
    table = read(written("d6|X / 1-2|a / 3-6|b / 7-8|c"))
    assert chances(table) == "X (d6): a=1/3 b=2/3"
    assert "Write d8 in the heading, or d6 + modifier" in str(table.problem)
    assert table.mechanics[0].odds({"modifier": 2}).outcomes["c"] == Fraction(1, 3)


def test_a_table_in_code_or_a_comment_is_none():
    table = written("d2|X / 1|a / 2|b")
    for text in (f"```\n{table}```", f"<!--\n{table}-->", f"%%\n{table}%%", table.replace("\n", "\n    ")):
        assert read_tables(f"Text.\n\n{text}") == []


def test_a_mistake_has_its_own_line_whatever_the_separator():
    assert read("a\n\n| d6 | X |\n|:-:|:-|\n| 1 | a |\n| | |\n| 2 | b |\n| 4-6 | c |").problem.line == 8
    assert chances(read("d2 | X | Y\n--|--\n1 | a | b\n2 | c | d")) == "X (d2): a · b=1/2 c · d=1/2"


def test_what_a_heading_adds_is_an_input(saved):
    path = saved(written("2d6+STR|X / 2-6|Miss / 7-9|Weak / 10-12|Hit"))
    assert roller.odds(path, str=1).outcomes["Hit"] == Fraction(10, 36)
    assert "7 + STR 3 = 10" in roll_text(path, 3, 4, str=3)
    assert roll_text(path, 6, 6, str=5).startswith("Hit")
    assert "nearest row" in roll_text(path, 1, 1, str=-1)


def test_a_table_answers_to_its_heading_title_or_id(saved):
    first, second = written("d2|Sky / 1|a / 2|b", "## Spring Weather (d2)"), written("d4|Find / 1|c / 2-4|d", "## Loot")
    path = saved(f"{first}\n{second}^My-Finds\n\n{written('d6|X / 1|e', '## Broken')}")
    for names, outcome in [
        (["", "#spring-weather", "#spring-weather-d2", "#sky"], "a"),
        (["#loot", "#^my-finds"], "c"),
    ]:
        assert {roller.roll(path + name, faces=[1]).outcome for name in names} == {outcome}
    with pytest.raises(roller.RollerError, match=r"page\.md, line 20: .*gap"):
        roller.odds(f"{path}#broken")


@pytest.mark.parametrize(
    ("cell", "faces", "result"),
    [
        ("`dice: [[Beasts#^wild]]`", [2], "Beast: Wyrm · Mood: sly"),
        ("`dice: [[wood/beasts^wild]]\\|Mood`!", [1], "calm!"),
        ("`dice: 2[[Beasts]]\\|Beast`", [1, 2], "Boar, Wyrm"),
        ("`dice: [](wood/Beasts.md#^gear)\\|noform\\|noparens`", [2], "Hook"),
        ("`dice: [[Beasts#^gear]]`", [3], "Lamp"),
        ("see [this](wood/Beasts.md#wild-things)", [1], "see this (Beast: Boar · Mood: calm)"),
        ("see [[Beasts#Wild things\\|this]]", [1], "see this (Beast: Boar · Mood: calm)"),
        ("see [this](wood/Beasts.md#wild-things-1)", [2], "see this (Owl)"),
        ("`dice: d4` of [[Beasts#Habits\\|them]]", [3], "3 of them"),
    ],
)
def test_a_result_includes_what_it_leads_to(saved, cell, faces, result):
    beasts = written("d2|Beast|Mood / 1|Boar|calm / 2|Wyrm|sly", "## Wild things")
    gear, birds = written("Gear / Rope / Hook / Lamp", "## Habits"), written("d2|X / 1|Crow / 2|Owl", "## Wild things")
    saved(f"{beasts}^wild\n{gear}^gear\n{birds}", "wood/Beasts.md")
    assert roll_text(saved(written(f"d2|X / 1|{cell} / 2|none")), 1, *faces).split("\n")[-1] == result


def test_links_are_followed_only_so_far(saved):
    again = "`dice: [[#^self]]` "
    chain = roller.roll(saved(written(f"d2|X / 1-2|more {again}") + "^self"), seed=1)
    assert len(chain.faces) == MAX_LINK_DEPTH + 1
    assert f"{MAX_LINK_DEPTH} tables deep" in chain.notes[0]
    assert len(roller.roll(saved(written(f"d2|X / 1-2|{again * 9}") + "^self"), seed=1).faces) == MAX_TABLES


def test_an_empty_row_is_not_put_down_to_a_column(saved):
    assert "Trap" not in roll_text(saved(written("d2|Trap|Lair / 1|X|X / 2||")), 2)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Smells (d3)\n\n1. Smoke\n2. *Salt*\n   - wet\n3. Tar", "Smells (d3): Smoke=1/3 Salt; wet=1/3 Tar=1/3"),
        ("Roll 2d2:\n\n2. a\n3. b\n4. c", "2d2: a=1/4 b=1/2 c=1/4"),
        ("<table><tr><th>d4<th>X<tr><td>1&ndash;3<td><p>a*</p><tr><td>4<td><b>b</b></table>", "X (d4): a*=3/4 b=1/4"),
        (
            "<table>\n<caption>Finds (d2)</caption>\n\n<tr><td>1</td><td rowspan=2>a</td><td>b</td></tr>\n"
            "<tr><td>2</td><td>c</td></tr></table>",
            "d2: a · b=1/2 a · c=1/2",
        ),
        ("  d4    X\n-----  ----\n 1-3   a\n   4   b\n", "X (d4): a=3/4 b=1/4"),
        (
            "+-----+---+\n| d4  | X |\n+=====+===+\n| 1-3 | a |\n|     | z |\n+-----+---+\n| 4   | b |\n+-----+---+",
            "X (d4): a z=3/4 b=1/4",
        ),
        (
            "----------\n d4   X\n---- -----\n 1-3  a\n      z\n\n 4    b\n----------\n\nTable: Finds",
            "X (d4): a z=3/4 b=1/4",
        ),
    ],
)
def test_lists_and_the_tables_of_html_and_pandoc_roll(text, expected):
    assert chances(read(text)) == expected


@pytest.mark.parametrize("above", ["## Steps", "## Steps (d6)", "Take d3 harm. Then:", "Roll d3 and keep the best:"])
def test_a_list_rolls_only_under_a_die_that_fits(above):
    assert read_tables(f"{above}\n\n1. a\n2. b\n3. c") == []


def test_a_row_picked_at_random_names_no_die(saved):
    assert roll_text(saved(written("|Wound / 1|a / 2|b / 3|c / 4|d")), 3) == "c\nRow 3, at random"


def test_a_reference_link_in_a_cell_is_a_link():
    [table] = read(written("d2|X / 1-2|A [troll][t]") + "\n[t]: https://example.org/t").mechanics
    assert table.written["rows"][0]["cells"] == [
        (Span("text", "A "), Span("link", "https://example.org/t", (Span("text", "troll"),)))
    ]


@pytest.mark.parametrize(
    ("cell", "faces", "ending"),
    [
        ("Roll on [[Omens#Signs]]", [4], "(d)"),
        ("Roll twice on [[Omens#Signs]]", [1, 4], "(a, d)"),
        ("Roll on [[Omens#Signs]] three times.", [1, 2, 3], "(a, b, c) three times."),
        ("Lower level: roll on [[Omens#Signs]]", [4], "(d)"),
        ("A 10-15 ft pit: roll on [[Omens#Signs]]", [4], "(d)"),
        ("Make six rolls on [[Omens#Signs]]", [1, 2, 3, 4, 1, 2], "(a, b, c, d, a, b)"),
        ("Roll d2 times on [[Omens#Signs]]", [2, 3, 4], "(c, d)"),
        ("Roll d2 on [[Omens#Signs]]", [2], "(b)"),
        ("Lose 2 gold. Roll 1d2+2 on [[Omens#Signs]]", [2], "(d)"),
        (
            "Roll twice on [[Omens#Signs]], then roll on [[Omens#Signs]]",
            [1, 2, 3],
            "(a, b), then roll on Omens › Signs (c)",
        ),
        *(
            (cell, [], "")
            for cell in (
                "Roll d6 on [[Omens#Signs]]",
                "Roll on [[Omens#Signs]] with +2",
                "Roll twice on [[Omens#Signs]] and keep the worst",
                "With advantage, roll on [[Omens#Signs]]",
                "At +2 roll on [[Omens#Signs]]",
                "With a +2 bonus, roll on [[Omens#Signs]]",
                "Add 2 to a roll on [[Omens#Signs]]",
                "Do not roll on [[Omens#Signs]]",
                "If it rains, roll on [[Omens#Signs]]",
                "Roll on [[Omens#Signs]] for each hero",
                "Choose from [[Omens#Signs]]",
            )
        ),
    ],
)
def test_a_result_does_what_its_words_say_or_leaves_the_link(saved, cell, faces, ending):
    saved(
        written("d4|X / 1|a / 2|b / 3|c / 4|d", "## Signs\n\nAn introduction\nthat is wrapped\nover three lines."),
        "Omens.md",
    )
    path = saved(written(f"d2|X / 1|{cell} / 2|none"))
    result = roll_text(path, 1, *faces)  # a face too many or too few would be refused
    assert "Omens › Signs" in result
    assert result.endswith(ending)
    if "d2 on" in cell:
        assert "d2" in str(refusal(roll_text, path, 1, 3))
