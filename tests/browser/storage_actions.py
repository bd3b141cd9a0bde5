"""What a reader does with saved data."""

import json
from urllib.parse import urlsplit

from playwright.sync_api import expect


def character(identity, game="dread", **fields):
    return {"version": 2, "id": identity, "game": game, "fields": {"name": identity.title()} | fields}


def entry(identity, time, **others):
    texts = {"game": "", "who": "", "what": identity, "verdict": "", "against": ""}
    rest = {"lines": [], "dice": [], "typed": False, "again": None, "undo": None, "undone": False}
    return {"version": 2, "id": identity, "time": time} | texts | rest | others


def export_of(**sections):
    empty = {"characters": [], "scenes": [], "notes": [], "log": [], "preferences": [], "unreadable": {}}
    return {"format": "roller-rulebook", "version": 2} | empty | sections


class StorageActions:
    def export(self):
        self.open_backup()
        return json.loads(self.download("Export everything"))

    def import_file(self, content):
        """`content` is bytes, or what to write as JSON."""
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        backup = self.open_backup()
        backup.get_by_role("status").evaluate("(status) => status.replaceChildren()")
        backup.locator("input").set_input_files({"name": "a.json", "mimeType": "application/json", "buffer": content})
        expect(backup.get_by_role("status")).not_to_be_empty()
        return backup.get_by_role("status")

    def open_backup(self):
        self.page.wait_for_function("Boolean(customElements.get('roller-backup'))")
        backup = self.page.locator("roller-backup")
        backup.evaluate("(backup) => backup.closest('details')?.setAttribute('open', '')")
        return backup

    def module(self, path):
        """The address of one of the page's own modules, by its path under roller/web/."""
        config = json.loads(self.page.locator('meta[name="roller-site"]').get_attribute("content"))
        return self.site + config["static"] + path

    def run(self, module, script, argument=None):
        call = f"async ([module, argument]) => ({script})(await import(module), argument)"
        return self.page.evaluate(call, [self.module(module), argument])

    def store(self, records):
        """Puts records, or any text, straight into the browser's storage, by keys such as "character:a"."""
        texts = {key: each if isinstance(each, str) else json.dumps(each) for key, each in records.items()}
        script = "([prefix, all]) => { for (const key in all) localStorage[prefix + key] = all[key]; }"
        self.page.evaluate(script, [self._prefix, texts])

    def stored(self, start=""):
        """What is really in the browser's storage, as text."""
        prefix, found = self._prefix, self.page.evaluate("({ ...localStorage })")
        return {key.removeprefix(prefix): found[key] for key in sorted(found) if key.startswith(prefix + start)}

    @property
    def _prefix(self):
        return f"roller:{urlsplit(self.site).path}:"

    def notice(self, topic):
        return self.page.locator(f'.r-notice[data-topic="{topic}"]')

    @property
    def entries(self):
        return self.page.locator("roller-log .r-entry")
