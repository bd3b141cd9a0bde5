"""What a reader does with a calculator."""

from playwright.sync_api import expect

_UNFOLD = "(control) => { for (let at = control; (at = at.parentElement.closest('details')); ) at.open = true; }"

_REMEMBER = "({ updatePreference }, [key, values]) => updatePreference(key, values)"


class CalculatorActions:
    def calculator(self, mechanic):
        return self.page.locator(f'roller-widget[mechanic="{mechanic}"]')

    def show(self, html):
        """Puts calculators into a page where Python is running already, which is much quicker than building a site."""
        self.page.set_viewport_size({"width": 390, "height": 844})
        self.open("dice/").page.locator("article").evaluate("(article, html) => { article.innerHTML = html }", html)
        return self.page.locator("roller-widget").all()

    def remember(self, mechanic, **values):
        self.run("storage/records.js", _REMEMBER, [mechanic, values])

    def roll(self, scope, **inputs):
        fill(scope, **inputs)
        self.click("Roll", scope)
        return finished_result(scope)

    def unfold(self, scope, name):
        scope.locator("summary", has_text=name).click()

    def try_example(self, scope, index=0):
        example = scope.locator('[data-action="example"]').nth(index)
        example.evaluate(_UNFOLD)
        self.separate_taps()
        example.click()
        return finished_result(scope)


def fill(scope, **inputs):
    for name, value in inputs.items():
        control = scope.locator(f'[name="{name}"]')
        control.evaluate(_UNFOLD)
        if isinstance(value, bool):
            control.set_checked(value)
        elif control.evaluate("(control) => control.tagName") == "SELECT":
            control.select_option(str(value))
        else:
            control.fill(str(value))


def finished_result(scope):
    status = scope.get_by_role("status")
    expect(status).not_to_have_attribute("aria-busy", "true")
    return status


def result_of(status):
    value = status.get_attribute("data-value")
    return status.get_attribute("data-outcome"), None if value is None else float(value)
