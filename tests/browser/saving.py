"""What a reader does with saved data."""

import json

from playwright.sync_api import expect


class Saving:
    def export(self):
        return json.loads(self.download("Export everything"))

    def import_file(self, content):
        backup = self.page.locator("roller-backup")
        backup.get_by_role("status").evaluate("(status) => status.replaceChildren()")
        backup.locator("input").set_input_files({"name": "a.json", "mimeType": "application/json", "buffer": content})
        expect(backup.get_by_role("status")).not_to_be_empty()
        return backup.get_by_role("status")
