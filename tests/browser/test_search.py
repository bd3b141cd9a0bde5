import re

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize(
    ("typed", "game"),
    [
        ("d20", "Elder Days"),
        ("HP", "Flesh & Restraint"),
        ("reroll", "Dread"),
        ("rerolls", "Dread"),
        ("favour", "Flesh & Restraint"),
        ("Endurance", "Rule of Three"),
        ("willpower", "Flesh & Restraint"),
        ("unstable", "Flesh & Restraint"),
        ("metacurrency", "Facets"),
        ("success levels", "Rule of Three"),
    ],
)
def test_search_finds_what_players_type_and_shows_the_game(new_reader, host, typed, game):
    reader = new_reader()
    host.fault = lambda path: "held" if path.endswith(".wasm") else None  # search must not wait for Python
    page = reader.open(wait=False).page
    page.locator('.md-header__button[for="__search"]').click()
    page.get_by_role("textbox", name="Search").press_sequentially(typed)
    hit = page.locator(".md-search-result__item:nth-child(-n+3) .md-search-result__article:has(mark)")
    expect(hit.filter(has_text=re.compile(typed, re.I)).locator(".md-tag", has_text=game).first).to_be_attached()
