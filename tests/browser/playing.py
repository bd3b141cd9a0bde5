"""What a reader does on a play page."""

from tests.browser.calculating import answered, fill


class Playing:
    def tap(self, move, faces="", **settings):
        sheet = self.page.locator("roller-sheet")
        fill(sheet.locator(".r-board"), **settings)
        fill(sheet, faces=faces)
        sheet.locator(f'[data-move="{move}"]').click()
        return answered(sheet)

    def edit(self, group, **fields):
        self.page.locator(f'details[data-group="{group}"]').evaluate("(fold) => { fold.open = true; }")
        fill(self.page.locator(".r-editor"), **fields)
