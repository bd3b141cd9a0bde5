"""What a reader does with a calculator."""

from playwright.sync_api import expect

_UNFOLD = "(control) => { for (let at = control; (at = at.parentElement.closest('details')); ) at.open = true; }"


class Calculating:
    def calculator(self, mechanic):
        return self.page.locator(f'roller-widget[mechanic="{mechanic}"]')

    def roll(self, scope, **inputs):
        fill(scope, **inputs)
        scope.get_by_role("button", name="Roll", exact=True).first.press("Enter")  # two quick clicks count as one
        return answered(scope)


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


def answered(scope):
    status = scope.get_by_role("status")
    expect(status).not_to_have_attribute("aria-busy", "true")
    return status


def result_of(status):
    value = status.get_attribute("data-value")
    return status.get_attribute("data-outcome"), None if value is None else float(value)
