"""A stand-in for a Discord webhook, which answers as Discord's API documentation says. Nothing leaves the browser."""

import time
from urllib.parse import quote, urlsplit

WEBHOOK = "https://discord.com/api/webhooks/1234/s3cret-T0ken_x"
_LONGEST = 2000


def invitation(address=WEBHOOK):
    return f"#discord={quote(address, safe='')}"


class Channel:
    """`posted` is what the group sees, and `asked` every request. `answers` go first: a status, "drop" or "hold"."""

    def __init__(self, reader):
        self._reader = reader
        self.posted, self.asked, self.answers, self._held = [], [], [], []
        self.retry_after = 0.5
        reader.page.context.route("https://discord.com/**", self._answer)

    def _answer(self, route):
        self.asked.append((time.monotonic(), route.request))
        answer = self.answers.pop(0) if self.answers else 200
        if answer == "drop":
            route.abort()
        elif answer == "hold":
            self._held.append(route)
        else:
            self._reply(route, answer)

    def _reply(self, route, status):
        url, body = urlsplit(route.request.url), route.request.post_data_json
        if not url.path.endswith(WEBHOOK.partition("/api")[2]):
            status = 401
        elif not 0 < len(body["content"]) <= _LONGEST:
            status = 400
        if status == 220001:  # a forum channel's refusal
            route.fulfill(status=400, json={"code": status}, headers={"Access-Control-Allow-Origin": "*"})
            return
        if status == 200:
            self.posted.append(body["content"])
        wait = self.retry_after if "/v10/" in url.path else self.retry_after * 1000
        reply = {"retry_after": wait, "global": False} if status == 429 else {}
        route.fulfill(status=status, json=reply, headers={"Access-Control-Allow-Origin": "*"})

    def release(self):
        self._reply(self._held.pop(0), 200)

    def shows(self, count):
        self._reader.wait_until(lambda: len(self.posted) >= count)
        assert len(self.posted) == count
        return self.posted
