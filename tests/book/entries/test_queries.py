import pytest

from roller.book.entries.queries.bases import run_base
from roller.book.entries.queries.dataview import run_dataview
from roller.book.entries.queries.pages import QueryPages
from roller.book.entries.queries.source_privacy import may_show_source
from roller.book.entries.queries.values import NotRunError
from roller.mechanics.sentence import text_of_spans
from tests.helpers import book_of

FILES = {
    "g/Mill.md": "---\nkind: place\nruler: '[[Ada]]'\n---\nSee [[Bo]].",
    "g/folk/Ada.md": "---\ncr: 1/4\ntags: [npc/ally]\nhome: '[[Mill]]'\nroles: [cook, spy]\nalive: true\n---\n",
    "g/folk/Bo.md": "---\ncr: 10\nhome: [[Mill]]\nroles: [spy]\nalive: false\nHit Points: 7\n---\n#npc",
    "g/folk/Cy.md": "---\ncr: 2\nborn: 1204-03-09\n---\nMood:: grim\n\n#npcs",
    "g/folk/Dee.md": "---\npublish: false\ntags: [npc]\nhome: '[[Mill]]'\n---\n",
    "other/Eve.md": "#npc",
}
PAGES = QueryPages(book_of(FILES).entries)


def rows(listing):
    lines = (" ".join(",".join(map(text_of_spans, cell)) for cell in row.cells).strip() for row in listing.rows)
    return "; ".join(lines)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("LIST FROM #npc", "Ada; Bo"),
        ('list from "folk" and -#npc', "Cy"),
        ('LIST FROM "g/folk/Cy" OR #npc/ally', "Ada; Cy"),
        ("LIST FROM [[Mill]]", "Ada; Bo"),
        ("LIST FROM [[]]", "Ada; Bo"),
        ("LIST FROM outgoing([[Mill]])", "Ada; Bo"),
        ('LIST FROM "nowhere"', ""),
        ('TABLE cr FROM "folk" SORT cr DESC LIMIT 2', "Bo 10; Cy 2"),
        ('TABLE cr FROM "folk" LIMIT 2 SORT cr DESC', "Bo 10; Ada 1/4"),
        ("LIST WHERE cr > 0 AND cr < 1 // the weak", "Ada"),
        ("LIST WHERE home = this.file.link", "Ada; Bo"),
        ("LIST WHERE contains(home, this.file.name) WHERE !alive", "Bo"),
        ('LIST WHERE contains(roles, "coo") OR mood = "grim"', "Ada; Cy"),
        ('LIST WHERE econtains(roles, "coo")', ""),
        ('LIST WHERE any(roles, (role) => role = "cook")', "Ada"),
        ('LIST WHERE contains(file.tags, "#npc/ally")', "Ada"),
        ("TABLE -7 % 3, 7 % -3, 7.5 % 2 WHERE cr = 2", "Cy -1 1 1.5"),
        ("LIST WHERE born > date(1204-01-01)", "Cy"),
        ('TABLE WITHOUT ID link(file.path, "Him"), hit-points * 2, row["Hit Points"] WHERE cr = 10', "Him 14 7"),
        ("TABLE home.ruler, length(roles) FROM #npc SORT file.name desc", "Bo Ada 1; Ada Ada 2"),
        ("TABLE rows.file.link FROM #npc FLATTEN roles AS role GROUP BY role", "cook Ada; spy Ada,Bo"),
        ('LIST WITHOUT ID "**" + file.link + "** " + choice(alive, "lives", "") FROM #npc', "Ada lives; Bo"),
    ],
)
def test_dataview(query, expected):
    assert rows(run_dataview(query, PAGES, "g/Mill.md")) == expected


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ('LIST FROM "nowhere" WHERE moon(1)', "moon()"),
        ('LIST FROM "nowhere" SORT file.mtime', "file.mtime"),
        ("LIST WHERE born < date(today)", "today's date"),
        ("LIST WHERE contains(roles)", "too few"),
        ("TABLE born - born", "no number"),
        ("TASK", 'read at "TASK"'),
        ("LIST FROM \nWHERE cr", "cannot be read"),
        ("LIST WHERE home = ", "ends too soon"),
        ("LIST WHERE contains(home, )", "cannot be read"),
        ("LIST FROM [[(private)]]", "private"),
        ("LIST WHERE " + "!" * 5000 + "cr", "too deeply"),
        ("LIST " + "replace(" * 9 + '"aaaa"' + ', "a", "aaaaaaaaaa")' * 9, "100,000 characters"),
    ],
)
def test_a_query_that_cannot_run_whole_says_why(query, reason):
    with pytest.raises(NotRunError) as refused:
        run_dataview(query, PAGES, "g/Mill.md")
    assert reason in str(refused.value)


@pytest.mark.parametrize(
    ("filters", "view", "expected"),
    [
        ("cr < 3", "order: [file.name, note.cr], sort: [{property: cr, direction: DESC}]", "Cy 2; Ada 1/4"),
        ("{or: ['file.hasTag(\"npc\")', 'mood == \"grim\"']}", "limit: 2", "Ada; Bo"),
        ("{not: ['file.inFolder(\"folk\")']}", "name: A", "Mill"),
        ('file.tags.contains("npc") && !alive', "order: [file.name, Hit Points, formula.twice]", "Bo 7 20"),
        ("file.hasLink(this.file)", "filters: roles.length > 1", "Ada"),
        ("home == this && !roles.isEmpty()", "groupBy: {property: alive}", "Bo false; Ada true"),
    ],
)
def test_bases(filters, view, expected):
    base = f"filters: {filters}\nformulas: {{twice: cr * 2}}\nviews:\n  - {{type: map}}\n  - {{type: table, {view}}}"
    assert rows(run_base(base, PAGES, "g/Mill.md")) == expected


@pytest.mark.parametrize(
    "base",
    [
        "views: [{type: table, order: [file.mtime]}]",
        "views: [{type: table, summaries: {cr: Sum}}]",
        "formulas: {a: formula.a}\nviews: [{type: table, order: [formula.a]}]",
        "filters: {and: [[1]]}\nviews: [{type: table}]",
        "views: [",
        "words",
    ],
)
def test_a_base_that_cannot_run_whole_is_not_run(base):
    with pytest.raises(NotRunError):
        run_base(base, PAGES, "g/Mill.md")


@pytest.mark.parametrize(
    ("source", "is_shown"),
    [
        ('TASK FROM "folk" AND [[Mill]]', True),
        ('TABLE moon(a) AS "Anything"', True),
        ('TASK FROM "Plots"', False),
        ('TASK WHERE file.name != "Dee"', False),
        ("TASK FROM Plots", False),
        ("path: Plots", False),
        ("dv.pages('Plots')", False),
        ("name Open\naction folk/Ada.md", True),
        ("name Open\naction private/plot.md", False),
        ("name Open\naction The plot", False),
        ("{% include plots/baron.html %}", False),
        ("+ 1204/03/09\n+ The flood, 1/2 a mile wide", True),
    ],
)
def test_a_folded_query_names_nothing_outside_the_vault(source, is_shown):
    assert may_show_source(source, PAGES, "g/Mill.md") is is_shown


@pytest.mark.parametrize("settings", ["{}", '{"strictLineBreaks": true}'])
def test_a_query_ranges_over_a_whole_vault_whatever_its_line_breaks(settings):
    pages = QueryPages(book_of(FILES | {".obsidian/app.json": settings}).entries)
    assert rows(run_dataview("LIST FROM #npc", pages, "g/Mill.md")) == "Ada; Bo; Eve"


@pytest.mark.parametrize(("stats", "con"), [("[10, 12, 8]", None), ("[10, 12, 8, 9, 9, 9]", "8")])
def test_only_a_list_of_six_stats_names_the_abilities(stats, con):
    entries = book_of({"g/Eel.md": f"```statblock\nname: Eel\nhp: 3\nstats: {stats}\n```"}).entries
    assert entries.of_page("g/Eel.md").get("con") == con
