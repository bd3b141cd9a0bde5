"""What a reader does on a play page."""

from playwright.sync_api import expect

from tests.browser.calculator_actions import fill, finished_result


class PlayActions:
    def tile(self, move):
        return self.page.locator(f'.r-paper [data-move="{move}"]')

    def tap(self, move, faces="", **settings):
        sheet = self.page.locator("roller-sheet")
        fill(sheet.locator(".r-settings"), **settings)
        fill(sheet, faces=faces)
        self.separate_taps()
        self.tile(move).click()
        return finished_result(sheet)

    def choose(self, label):
        """Taps a button in the sheet's result."""
        sheet = self.page.locator("roller-sheet")
        self.separate_taps()
        sheet.get_by_role("status").get_by_role("button", name=label).click()
        return finished_result(sheet)

    def field(self, path):
        return self.page.locator(f'[id="sheet:{path}"]')

    def edit(self, group="", /, **fields):
        """Opens the `group` for editing, if it has to be opened, and types into the character's fields."""
        closed = self.page.locator(f'section[data-group="{group}"]:not([data-editing]) [data-action="edit"]')
        if closed.count():
            self.separate_taps()
            closed.click()
            expect(closed).to_have_count(0)
        for path, value in fields.items():
            fill(self.page.locator(".r-field", has=self.field(path)), **{path: value})
        self.page.locator("roller-sheet, roller-screen").evaluate("(page) => page.settled()")
