"""The page in one browser tab, and the steps that many tests take on it."""

from urllib.parse import urlencode

from playwright.sync_api import Error, expect

PATIENCE_MILLISECONDS = 120_000  # Only a test that fails waits so long.

# Chromium drops the connections that it is opening whenever any of the machine's networks comes or goes.
_NETWORK_CHANGED = "ERR_NETWORK_CHANGED"
_LOADS_TRIED, _PAUSE_MILLISECONDS = 10, 1000
_NAVIGATE = """hash => new Promise(done => {
    addEventListener("hashchange", () => done(), {once: true});
    hash ? (location.hash = hash) : history.back();
})"""


class Tab:
    def __init__(self, page, url, other_origins=()):
        self.page, self.cards = page, page.locator(".view:not([hidden]) .card")
        self.errors = page.locator(".error")
        self.problems = []
        self._origins = (url.partition("#")[0], *other_origins)
        self._expected_failures, self._interrupted = [_NETWORK_CHANGED], False
        page.set_default_timeout(PATIENCE_MILLISECONDS)
        page.on("console", self._logged)
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("request", self._requested)
        page.on("requestfailed", self._failed)
        self._load(url)

    def expect_failed_calls(self, *reasons):
        """Chromium itself logs each call that fails, with its HTTP status or network error."""
        self._expected_failures += map(str, reasons)

    def item_ids(self):
        """Wait for the answer, and return its items."""
        expect(self.page.locator(".view:not([hidden])")).to_have_attribute("aria-busy", "false")
        return self.cards.evaluate_all("cards => cards.map(card => card.dataset.item)")

    def card(self, item_id):
        return self.page.locator(f".view:not([hidden]) [data-item='{item_id}']")

    def ask(self, view="recommend", domain="restaurants", **question):
        """Follow a link to a question, and return the answer's items."""
        self.page.evaluate(_NAVIGATE, f"{view}?{urlencode({'domain': domain, **question}, doseq=True)}")
        return self.item_ids()

    def back(self):
        self.page.evaluate(_NAVIGATE, "")
        return self.item_ids()

    def reload(self):
        self._load(self.page.url)
        return self.item_ids()

    def field(self, label):
        return self.page.get_by_label(label, exact=True).filter(visible=True)

    def type(self, label, text):
        self.field(label).fill(text)
        self.field(label).press("Enter")

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).select_option(label=option)

    def press(self, name):
        button(self.page, name).click()

    def add(self, text):
        chips = self.page.locator("#people li")
        before = chips.count()
        self.type("Add a person", text)
        expect(chips).to_have_count(before + 1)

    def chip_ids(self):
        return self.page.locator("#people li[title]").evaluate_all("all => all.map(each => each.title)")

    def toast(self, text):
        expect(self.page.locator("#toast")).to_contain_text(text)

    def open_view(self, name):
        self.page.get_by_role("link", name=name, exact=True).click()
        expect(self.page).to_have_title(f"{name} · CDGRS")

    def _load(self, url):
        """Load the page afresh, and again if a change of networks cost it a file or a call."""
        for tries in range(_LOADS_TRIED):
            self._interrupted = False
            try:
                self.page.reload() if self.page.url == url else self._open(url)
            except Error as error:
                # After a failed load, the browser's own error page may cut short the next.
                if not tries and _NETWORK_CHANGED not in error.message:
                    raise
            else:
                if not self._interrupted:
                    return
            self.page.wait_for_timeout(_PAUSE_MILLISECONDS)  # Such changes come in bursts.
        raise AssertionError(f"{url} was interrupted {_LOADS_TRIED} times")

    def _open(self, url):
        self.page.goto("about:blank")  # From the page itself, another question would load nothing.
        self.page.goto(url)

    def _failed(self, request):
        self._interrupted |= _NETWORK_CHANGED in (request.failure or "")

    def _logged(self, message):
        expected = message.text.startswith("Failed to load resource") and any(
            reason in message.text for reason in self._expected_failures
        )
        if message.type == "error" and not expected:
            self.problems.append(message.text)

    def _requested(self, request):
        if not request.url.startswith((*self._origins, "data:")):  # The error page has such images.
            self.problems.append(f"request to {request.url}")


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def item_ids(answer):
    return [entry.item_id for entry in answer.recommendations]


def ratings(api, domain, user_id):
    return {each.item_id: each.rating for each in api.list_ratings(domain, user_id).ratings}
