from playwright.sync_api import expect


def test_a_mark_opens_its_reason_in_place_with_no_script_and_stays_in_print(new_reader):
    page = new_reader(java_script_enabled=False).open("flesh-and-restraint/rules/", wait=False).page
    ruling = page.locator(".r-marked", has_text="roll one die fewer")
    reason = ruling.get_by_role("note")
    expect(reason).to_be_hidden()
    ruling.get_by_role("checkbox").click()
    expect(reason).to_contain_text("with no size and no name")
    expect(reason).to_be_in_viewport()
    page.emulate_media(media="print")
    expect(ruling.get_by_text("ours", exact=True)).to_be_visible()
    expect(reason).to_be_hidden()
    page.emulate_media(media="screen")
    page.keyboard.press("Space")
    expect(reason).to_be_hidden()


def test_a_games_colour_comes_and_goes_with_its_pages(reader):
    def accent(path):
        reader.follow(path)
        return reader.page.locator("article h2").first.evaluate("(heading) => getComputedStyle(heading).color")

    home, dread, facets, home_again = map(accent, ("", "dread/rules/", "facets/rules/", ""))
    assert len({home, dread, facets}) == 3
    assert home_again == home
