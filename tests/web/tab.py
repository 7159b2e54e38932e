"""The page in one browser tab, and the steps that many tests take on it."""

from playwright.sync_api import expect


class Tab:
    def __init__(self, page, address):
        self.page, self.cards = page, page.locator(".card")
        self.problems = []
        self._origin = f"http://{address}/"
        self._expected_failures = []
        page.on("console", self._logged)
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("request", self._requested)
        page.goto(self._origin)

    def expect_failed_calls(self, *reasons):
        """Chromium itself logs each call that fails, with its HTTP status or network error."""
        self._expected_failures += map(str, reasons)

    def item_ids(self):
        """Wait for the answer, and return its items."""
        expect(self.page.locator("#answer")).to_have_attribute("aria-busy", "false")
        return self.cards.evaluate_all("cards => cards.map(card => card.dataset.item)")

    def type(self, label, text):
        box = self.page.get_by_label(label, exact=True)
        box.fill(text)
        box.press("Enter")

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).select_option(label=option)

    def add(self, text):
        chips = self.page.locator("#people li")
        before = chips.count()
        self.type("Add a person", text)
        expect(chips).to_have_count(before + 1)

    def ask_as(self, *user_ids):
        while (buttons := self.page.locator("#people button")).count():
            buttons.first.click()
        for user_id in user_ids:
            self.add(user_id)
        return self.item_ids()

    def toast(self, text):
        expect(self.page.locator("#toast")).to_contain_text(text)

    def open_view(self, name):
        self.page.get_by_role("link", name=name).click()
        expect(self.page).to_have_title(f"{name} · CDGRS")

    def _logged(self, message):
        expected = message.text.startswith("Failed to load resource") and any(
            reason in message.text for reason in self._expected_failures
        )
        if message.type == "error" and not expected:
            self.problems.append(message.text)

    def _requested(self, request):
        if not request.url.startswith(self._origin):
            self.problems.append(f"request to {request.url}")


def item_ids(answer):
    return [entry.item_id for entry in answer.recommendations]
