import json
from pathlib import Path

from playwright.sync_api import expect

PHONE = {"width": 360, "height": 740}
PATIENCE = 45_000


class Reader:
    """Someone with the rulebook open in one tab."""

    def __init__(self, page, site):
        self.page, self.site = page, site

    def open(self, path="", wait=True):
        self.page.goto(path if "://" in path else self.site + path)
        if wait:
            self.wait_for_python()
        return self

    def wait_for_python(self):
        expect(self.page.locator("[data-state]").first).to_have_attribute("data-state", "ready")

    def follow(self, path):
        """By a link, so that Material's instant navigation takes it."""
        self.page.evaluate(
            """(href) => new Promise((resolve) => {
              let first = true;
              const watching = document$.subscribe(() => {
                if (!first) { watching.unsubscribe(); resolve(); }
                first = false;
              });
              const link = Object.assign(document.createElement("a"), { href });
              document.body.append(link);
              link.click();
              link.remove();
            })""",
            self.site + path,
        )

    def new_tab(self, path):
        return Reader(self.page.context.new_page(), self.site).open(path)

    def calculator(self, mechanic):
        return self.page.locator(f'roller-widget[mechanic="{mechanic}"]')

    def click(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).first.click()

    def roll(self, scope, **inputs):
        fill(scope, **inputs)
        self.click("Roll", scope)
        return answered(scope)

    def tap(self, move, faces="", **settings):
        sheet = self.page.locator("roller-sheet")
        fill(sheet.locator(".r-board"), **settings)
        fill(sheet, faces=faces)
        sheet.locator(f'[data-move="{move}"]').click()
        return answered(sheet)

    def edit(self, group, **fields):
        self.page.locator(f'details[data-group="{group}"]').evaluate("(fold) => { fold.open = true; }")
        fill(self.page.locator(".r-editor"), **fields)

    def clipboard(self):
        expect(self.page.locator('[data-topic="brief"]')).to_be_visible()
        self.page.locator('[data-topic="brief"]').evaluate("(notice) => notice.remove()")
        return self.page.evaluate("navigator.clipboard.readText()")

    def download(self, name):
        with self.page.expect_download() as download:
            self.click(name)
        return Path(download.value.path()).read_bytes()

    def export(self):
        return json.loads(self.download("Export everything"))

    def import_file(self, content):
        backup = self.page.locator("roller-backup")
        backup.get_by_role("status").evaluate("(status) => status.replaceChildren()")
        backup.locator("input").set_input_files({"name": "a.json", "mimeType": "application/json", "buffer": content})
        expect(backup.get_by_role("status")).not_to_be_empty()
        return backup.get_by_role("status")


def fill(scope, **inputs):
    for name, value in inputs.items():
        control = scope.locator(f'[name="{name}"]')
        if isinstance(value, bool):
            control.set_checked(value)
        elif control.evaluate("(control) => control.tagName") == "SELECT":
            control.select_option(str(value))
        else:
            control.fill(str(value))


def answered(scope):
    status = scope.get_by_role("status")
    expect(status).not_to_have_attribute("aria-busy", "true")
    return status


def result_of(status):
    value = status.get_attribute("data-value")
    return status.get_attribute("data-outcome"), None if value is None else float(value)
