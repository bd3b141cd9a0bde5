import pytest

from tests.helpers import book_of


def entries_with(read, text):
    return book_of({"g/index.md": f"---\nread: {read}\n---\n# Game", "g/beasts/a.md": text}).entries


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("# HP", "12 STR, **14** hp", "14"),
        ("# HP", "11 (2d8 + 2) HP", "11"),
        ("# HP", "2d6+1 HP", "2d6+1"),
        ("# HP", "4-6 HP", "4"),
        ("# HP", "Level 3\n\nHP unknown", None),
        ("# Armor", "2 armored guards, 1 Armor", "1"),
        ("Armor Class #", "**Armor Class:** 15 (leather)", "15"),
        ("**AC:** #", "Mac 3, AC 12", "12"),
        ("Hit Points #", "| Stat | Value |\n|--|--|\n| Speed | 30 |\n| Hit Points | 7 (2d6) |", "7"),
        ("CHA #", "| STR | CHA |\n|--|--|\n| 8 (-1) | 14 (+2) |", "14"),
        ("Challenge #", "**Challenge** 1/4 (50 XP)", "1/4"),
        ("# XP", "Challenge 5 (1,800 XP)", "1,800"),
        ("#-level", "*3rd-level evocation*", "3"),
        ("Stealth #", "Stealth +6", "+6"),
        ("bite (#)", "claws (d6), Bite (d8+d8, _blast_)", "d8+d8"),
        ("bite (#)", "bite (ignores armour, 1d10)", "1d10"),
        ("# HP", "---\nx: 0\n---\n9 HP", "0"),
        ("# HP", "Weak.\n\n> [!secret]\n> 99 HP", None),
    ],
)
def test_a_pattern_reads_the_first_number_or_dice(pattern, text, expected):
    assert entries_with(f'{{x: "{pattern}"}}', text).of_page("g/beasts/a.md").get("x") == expected


@pytest.mark.parametrize("read", ["{hp: # HP}", "\n  hp: Hit Points #", '{hp: "# of #"}', '["# HP"]'])
def test_a_pattern_that_cannot_be_used_gets_a_note(read):
    [note] = entries_with(read, "3 HP").patterns_of("g").notes
    assert (note.line, 'as in read: {hp: "# HP"' in note.message) == (2, True)


def test_another_programs_read_is_left_alone():
    assert entries_with("true", "3 HP").patterns_of("g") == ({}, [])


def test_sections_are_entries_where_a_pattern_finds_a_value():
    entries = entries_with('{hp: "# HP"}', "# Zoo\n## Foes\n### Eel\n3 HP\n### Tactics\nNone.\n### Owl\n5 HP")
    found = entries.named("Foes", "g/index.md", ["hp"])
    assert [(entry.name, entry.home.anchor, entry.get("hp")) for entry in found] == [
        ("Eel", "eel", "3"),
        ("Owl", "owl", "5"),
    ]
