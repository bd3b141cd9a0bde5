"""The encrypted editions, opened here as a browser would open them."""

import gzip
import json
import re
from html import unescape

import pytest
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from benchmarks.hosting import PROJECT
from roller.site.check import load_checked_project
from roller.site.editions.encryption import FOLDER, handout_key, manifest_name
from roller.site.editions.key_file import KEY_FILE, encode_key, ensure_key
from tests.campaign import FILES, SETTINGS, campaign
from tests.helpers import edit, refusal
from tests.sites import assert_stops, build, tiny


def decrypt(site, key, name):
    encrypted = (site / FOLDER / name).read_bytes()
    cipher = AESGCM(HKDF(SHA256(), 32, None, b"roller files").derive(key))
    return gzip.decompress(cipher.decrypt(encrypted[:12], encrypted[12:], name.encode()))


def names_in(site, key):
    return {path: about[0] for path, about in json.loads(decrypt(site, key, manifest_name(key)))["files"].items()}


def edition(site, key):
    return {path: decrypt(site, key, name).decode() for path, name in names_in(site, key).items()}


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    folder = tmp_path_factory.mktemp("campaign")
    key = campaign(folder, settings=f"{SETTINGS}repo_url: https://github.com/robin/private-marsh\n")
    return build(folder), key


def test_no_secret_key_or_repository_is_in_a_published_byte(published):
    built, key = published
    for word in ("hushed", "folded letter", "unsaid", "private-marsh", encode_key(key)):
        assert built.holding(word) == [], word
    assert FOLDER not in (built.site / "roller-sw.js").read_text().partition("const listed")[2].partition("\n")[0]


def test_the_gm_gets_the_whole_book_but_no_comment_or_draft(published):
    files = edition(published[0].site, published[1])
    inn = files["marsh/inn/index.html"]
    assert inn.count('class="r-secret"') == 2
    assert '<li class="r-secret-line">A hushed tunnel</li>' in inn
    assert "Baron hushed" in inn.partition("<article")[0]
    assert "https://github.com/robin/private-marsh/edit/main/docs/marsh/inn.md" in inn
    assert re.findall(r"&quot;secret&quot;:true|Table: \w+", inn) == [
        "Table: Guest",
        "&quot;secret&quot;:true",
        "Table: Cellar",
    ]
    for path in (
        "marsh/DM Notes/hushed.svg",
        "search/search_index.json",
        "marsh/print/index.html",
        "assets/pages.json",
    ):
        assert "hushed" in files[path]
    assert [path for path, text in files.items() if "unsaid" in text] == []


def test_the_pages_that_are_generated_for_secrets_are_secret_too(tmp_path):
    sheet = "```roller\nsheet: Spy\nfields: {Health: {hp: {min: 0, max: 9}}}\n```"
    key = campaign(tmp_path, {**FILES, "plot/index.md": f"---\nsecret: true\n---\n# Plot\n\n{sheet}"})
    files = edition(build(tmp_path).site, key)
    secret = {path.removesuffix("/index.html") for path, text in files.items() if "data-secret-page" in text}
    assert {"marsh/DM Notes", "plot/gm-screen", "plot/print"} <= secret
    assert not {"marsh/gm-screen", "marsh/print", "marsh/inn"} & secret
    assert "&quot;publicSheets&quot;: []" in files["marsh/inn/index.html"]
    assert "&quot;secretSheets&quot;: [&quot;plot&quot;]" in files["marsh/inn/index.html"]


def test_a_live_table_is_told_of_the_same_rules_by_every_edition(tmp_path):
    rule = "```roller\ntitle: Price\ninputs: {blood: {min: 0, max: 9, ruling: yes}}\nroll: d6 + blood\n```"
    settings = SETTINGS.replace("relays: []", "relays: [], rulings: {plot.blood: 3}")
    key = campaign(tmp_path, {**FILES, "plot/index.md": f"---\nsecret: true\n---\n{rule}"}, settings)
    site = build(tmp_path).site
    pages = (site / "marsh/inn/index.html").read_text(), edition(site, key)["marsh/inn/index.html"]
    public, gms = (json.loads(unescape(re.search('name="roller-site" content="(.*?)"', page)[1])) for page in pages)
    assert (public["rulings"], gms["rulings"]) == ({}, {"plot": {"blood": 3}})
    assert public["publicRules"] == gms["publicRules"]


PUBLIC_PLAY = {
    "g/index.md": """\
# G

```roller
name: omen
roll: d2
outcomes: {1: "See [[tables#hushed lore]]", 2: Nothing}
```

```roller
sheet: Wader
fields: {Notes: {sign: text}}
scene: {Enemies: {foes: {from: beasts, rows: {weakness: text}}}}
moves: {Act: {Look: {set: {sign: "[[tables#Signs]]"}}, Ask: {rule: omen}}}
```
""",
    "g/tables.md": """\
## Signs

| d2 | Sign | Truth {.secret} |
| --- | --- | --- |
| 1 | A crow <span class="secret">hushed</span> | hushed |
| 2 | Roll on [[private/More\\|more]] | hushed |

## hushed lore {.secret}
""",
    "g/private/More.md": "| d2 | More |\n| --- | --- |\n| 1-2 | hushed |",
    "g/beasts/Eel.md": "---\nweakness: Salt\n---\nSlimy.\n\n## GM notes\n\nhushed",
    "g/beasts/Pike.md": "---\nweakness: <span class='secret'>hushed</span> Nets\n---\nLong.",
}


def test_a_public_sheet_or_rule_rolls_nothing_secret_in_the_gms_edition(tmp_path):
    campaign(tmp_path, PUBLIC_PLAY)
    project = load_checked_project(tmp_path / "mkdocs.yml")
    assert project.for_gm.games_json == project.for_players.games_json
    assert b"A crow" in project.for_gm.games_json
    assert b"hushed" not in project.for_gm.games_json
    [foes] = (group for group in project.for_gm.book.games.sheet("g").groups if group.book)
    assert {entry["name"]: entry.get("secret", False) for entry in foes.book} == {"Eel": False, "Pike": True}


def test_public_headings_and_tables_have_the_same_anchors_in_every_edition(tmp_path):
    loot = "### Loot\n\n| d2 | Result |\n| --- | --- |\n| 1-2 | {} |\n\n"
    page = f"# Town\n\n## Crypt {{.secret}}\n\n{loot.format('Bones')}## Inn\n\n{loot.format('Ale')}"
    key = campaign(tmp_path, {"g/town.md": page})
    site = build(tmp_path).site
    pages = (site / "g/town/index.html").read_text(), edition(site, key)["g/town/index.html"]
    public, gms = (re.findall(r' id="(loot[^"]*|table-[\w-]*)"', html.partition('id="inn"')[2]) for html in pages)
    assert public == gms
    assert public[:2] == ["loot", "table-result-d2"]


def test_a_handouts_key_opens_that_page_and_its_pictures_and_nothing_else(published):
    built, gm_key = published
    key = handout_key(gm_key, "marsh/letter.md")
    files = edition(built.site, key)
    assert sorted(files) == ["marsh/folded.svg", "marsh/letter/index.html"]
    assert '<a href="../inn/">inn</a>' in files["marsh/letter/index.html"]
    assert [word for word in ("hushed", encode_key(gm_key)) if word in "".join(files.values())] == []
    assert encode_key(key) in edition(built.site, gm_key)["marsh/letter/index.html"]
    others = {path.name for path in (built.site / FOLDER).iterdir()} - {
        manifest_name(key),
        *names_in(built.site, key).values(),
    }
    assert len(others) > 10
    for name in others:
        with pytest.raises(InvalidTag):
            decrypt(built.site, key, name)


def test_a_change_to_a_secret_page_renames_few_files_and_changes_nothing_public(tmp_path):
    key = campaign(tmp_path)
    site = build(tmp_path).site
    before, worker = names_in(site, key), (site / "roller-sw.js").read_text()
    edit(tmp_path / "docs/marsh/map.md", "North", "South")
    after = names_in(build(tmp_path).site, key)
    assert sorted(path for path in after if after[path] != before[path]) == [
        "assets/pages.json",
        "marsh/letter/index.html",  # which embeds it
        "marsh/map/index.html",
        "marsh/print/index.html",
        "search/search_index.json",
    ]
    assert (site / "roller-sw.js").read_text() == worker


def test_there_is_no_encrypted_file_without_a_key_or_a_secret_or_in_a_public_run(tmp_path, monkeypatch):
    assert not (build(tiny(tmp_path / "no key", FILES, SETTINGS)).site / FOLDER).exists()
    campaign(tmp_path / "no secret", {"g/a.md": "Open %% a comment %%"})
    assert not (build(tmp_path / "no secret").site / FOLDER).exists()
    key = campaign(tmp_path / "public")
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    built = build(tmp_path / "public")
    assert not (built.site / FOLDER).exists()
    assert f"{KEY_FILE} is not used" in built.log
    assert encode_key(key) not in built.log


def test_a_mistake_in_a_secret_block_stops_the_build_with_its_line(tmp_path):
    campaign(tmp_path, {"g/a.md": "Open", "g/private/b.md": "\n```roller\nroll: 2d\n```"})
    assert_stops(tmp_path, "docs/g/private/b.md, line 3: ", "sides")


def test_a_damaged_key_file_is_refused_and_left_alone(tmp_path):
    damaged = "https://group.example/#gm=short"
    (tmp_path / KEY_FILE).write_text(damaged)
    assert "has no whole link" in str(refusal(ensure_key, tmp_path, "https://group.example/"))
    assert (tmp_path / KEY_FILE).read_text() == damaged


def test_the_gms_link_in_a_page_is_left_out(tmp_path):
    key = campaign(tmp_path)
    (tmp_path / "docs/marsh/index.md").write_text(f"# Marsh\n\n[Mine](https://group.example/#gm={encode_key(key)})")
    built = build(tmp_path)
    assert built.holding(encode_key(key)) == []
    assert "The GM's link is left out of the site" in built.log


def test_a_phones_row_of_pages_names_subfolders_and_marks_secrets(tmp_path):
    settings = SETTINGS.replace("name: material", f"name: material, custom_dir: '{PROJECT / 'overrides'}'")
    key = campaign(tmp_path, {**FILES, "marsh/Guild.md": "# Guild", "marsh/Guild/Dues.md": "# Dues"}, settings)
    files = edition(build(tmp_path).site, key)

    def row(path):
        nav = files[f"marsh/{path}/index.html"].partition('class="game-pages"')[2].partition("</nav>")[0]
        links = re.findall(r"<a [^>]*>([^<]*)(<span[^>]*md-status--secret)?", unescape(nav))
        return [f"{title} (secret)" if lock else title for title, lock in links]

    front = ["Overview", "The Drowned Bell", "A folded letter (secret)", "A hushed map (secret)", "DM Notes (secret)"]
    back = ["GM's screen", "Print the book"]
    assert row("inn") == [*front, "Guild", *back]
    assert row("DM Notes") == [*front, "Baron hushed (secret)", "Guild", *back]
    assert row("Guild/Dues") == [*front, "Guild", "Dues", *back]


def test_the_gm_gets_an_attachment_that_is_an_archive(tmp_path):
    key = campaign(tmp_path, {"marsh/private/plot.md": "[Maps](maps.tar.gz)", "marsh/private/maps.tar.gz": "maps"})
    assert edition(build(tmp_path).site, key)["marsh/private/maps.tar.gz"] == "maps"


def test_players_still_have_a_sheet_for_a_built_in_game_whose_written_one_is_secret(tmp_path):
    sheet = "---\nsecret: true\n---\n# Mine\n\n```roller\nsheet: Mine\nfields: {Health: {hp: {min: 0, max: 9}}}\n```"
    pages = {"dread/index.md": "# Dread\n\nFear.", "dread/mine.md": sheet}
    key = campaign(tmp_path, pages, SETTINGS.replace("games: {}", "games: {dread: yes}"))
    page = unescape(edition(build(tmp_path).site, key)["dread/index.html"])
    assert '"publicSheets": ["dread"], "secretSheets": ["dread"]' in page  # so locking keeps its characters
