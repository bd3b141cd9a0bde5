import pytest
from playwright.sync_api import expect

from tests.browser.calculator_actions import fill, finished_result, result_of

CHECK = "elder-days.check"
# Until a new worker starts, the page's long waits pass ten times as fast.
HURRY_THE_WATCHDOG = """() => {
  const [wait, Real] = [setTimeout, Worker];
  window.setTimeout = (run, delay) => wait(run, delay > 1000 ? delay / 10 : delay);
  window.Worker = function (...options) {
    Object.assign(window, { setTimeout: wait, Worker: Real });
    return new Real(...options);
  };
}"""
# Python answers in order, so whatever the page asked for as it started is drawn by the end of this.
AFTER_THE_QUEUE = """async ({ callPython }) => {
  for (const _ of [1, 2]) {
    await callPython({ op: "roll", dice: "d6" });
    await new Promise(requestAnimationFrame);
  }
}"""
NO_MEMORY_FOR_PYTHON = """const { instantiate, Module } = WebAssembly;
WebAssembly.instantiate = (module, imports) =>
  module instanceof Module && Module.imports(module).length > 100
    ? Promise.reject(new RangeError("on purpose"))
    : instantiate(module, imports);"""


def test_a_page_is_complete_without_javascript(new_reader):
    check = new_reader(java_script_enabled=False).open("elder-days/rules/", wait=False).calculator(CHECK)
    expect(check).to_have_attribute("data-state", "static")
    expect(check.get_by_label("Bonus")).to_have_value("0")
    expect(check.get_by_role("textbox", name="Difficulty")).to_have_value("10")
    expect(check.locator(".r-chances")).to_contain_text("55.0%")


@pytest.mark.parametrize("held", [".wasm", "/main.js"])
def test_a_click_during_loading_is_answered(new_reader, host, held):
    reader = new_reader()
    host.fault = lambda path: "held" if path.endswith(held) else None
    reader.page.goto(f"{reader.site}elder-days/", wait_until="commit")
    check = reader.calculator(CHECK)
    fill(check, bonus=3, faces=9)
    reader.click("Roll", check)
    expect(check).not_to_have_attribute("data-state", "ready")
    host.release.set()
    expect(check.get_by_role("status")).to_have_attribute("data-value", "12")
    expect(check.locator(".r-chances")).to_contain_text("70.0%")


@pytest.mark.parametrize("fault", [None, "cut"])
def test_a_sheets_modules_wait_for_python_unless_the_reader_goes_there_first(new_reader, host, fault):
    reader = new_reader()
    host.fault = lambda path: "held" if path.endswith(".wasm") else None
    expect(reader.open("elder-days/", wait=False).calculator(CHECK)).to_have_attribute("data-state", "loading")
    reader.run("main.js", "() => fetch('?after-any-import')")
    assert not [path for path, _ in host.sent if path.endswith(("/deferred.js", "/sheet.js"))]
    failing_once = {"sheet.js": fault}
    host.fault = lambda path: "held" if path.endswith(".wasm") else failing_once.pop(path.rpartition("/")[2], None)
    reader.page.locator('a[href$="elder-days/play/"]').first.dispatch_event("click")
    expect(reader.page.locator("roller-sheet")).to_have_attribute("data-state", "loading")


@pytest.mark.parametrize("path", ["", "dread/rules/", "flesh-and-restraint/play/", "guide/workbench/"])
def test_progress_is_real_and_nothing_shifts_when_python_arrives(new_reader, host, path):
    reader = new_reader()
    host.fault = lambda path: "held" if path.endswith(".wasm") else None
    page = reader.open(path, wait=False).page
    page.wait_for_function("document.querySelector('.r-state progress')?.value > 0.03")
    assert page.locator(".r-state progress").first.evaluate("(bar) => bar.value") < 0.3
    places = (
        "[...document.querySelectorAll('article :is(h2, .r-primary, .r-tile)')].map((e) => e.getBoundingClientRect().y)"
    )
    before = page.evaluate(places)
    host.release.set()
    reader.wait_for_python()
    reader.run("runtime/python.js", AFTER_THE_QUEUE)
    assert page.evaluate(places) == before


def test_only_the_newest_input_is_answered(reader):
    check = reader.open("elder-days/").calculator(CHECK)
    drawn = check.evaluate("""(widget) => new Promise((resolve) => {
      const odds = widget.querySelector(".r-odds"), field = widget.querySelector('[name="difficulty"]');
      new MutationObserver(() => resolve(odds.textContent)).observe(odds, { childList: true });
      for (let value = 1; value <= 20; value++) {
        field.value = value;
        field.dispatchEvent(new Event("input", { bubbles: true }));
      }
    })""")
    assert "Success5.0%" in drawn


def test_each_failed_download_is_explained_and_can_be_retried(new_reader, host):
    reader, failing = new_reader(), {"/worker.js": "missing"}
    host.fault = lambda path: next((fault for ending, fault in failing.items() if path.endswith(ending)), None)
    check = reader.open("elder-days/", wait=False).calculator(CHECK)
    expect(check).to_have_attribute("data-state", "failed")
    expect(check.get_by_role("alert")).to_contain_text("could not start")
    expect(check.locator(".r-chances")).to_contain_text("55.0%")
    fill(check, bonus=3, faces=9)
    reader.click("Roll", check)
    for ending, fault, message in [
        (".wasm", "missing", "missing"),
        (".wasm", "cut", "cut off"),
        ("roller.zip", "missing", "missing"),
        ("python_stdlib.zip", "cut", "cut off"),
        ("games.json", "missing", "missing"),
        ("pyodide.asm.mjs", "missing", "could not be downloaded"),
    ]:
        failing = {ending: fault}
        reader.click("Try again", check)
        expect(check.get_by_role("alert")).to_contain_text(message)
    failing = {}
    reader.click("Try again", check)
    assert result_of(finished_result(check)) == ("success", 12)


@pytest.mark.parametrize(
    ("sabotage", "message"),
    [
        ("WebAssembly.compileStreaming = () => Promise.reject(new RangeError());", "could not run"),
        ("delete self.WebAssembly;", "WebAssembly turned off"),
        (NO_MEMORY_FOR_PYTHON, "could not run"),
    ],
    ids=["will not compile", "turned off", "out of memory"],
)
def test_a_browser_without_webassembly_is_told_so(new_reader, host, sabotage, message):
    reader = new_reader()
    reader.prefix_worker(host, sabotage)
    check = reader.open("elder-days/", wait=False).calculator(CHECK)
    expect(check.get_by_role("alert")).to_contain_text(message)
    expect(check.get_by_role("button", name="Try again")).to_be_visible()


def test_a_worker_that_dies_crashes_or_hangs_is_replaced_and_inputs_stay(reader):
    check = reader.open("elder-days/").calculator(CHECK)
    fill(check, bonus=3)
    for face, sabotage in enumerate(
        [
            "setTimeout(() => self.close())",
            "setTimeout(() => { throw new Error('on purpose'); })",
            "self.onmessage = () => { postMessage({ received: true }); for (;;); }",
        ],
        start=7,
    ):
        *_, worker = (each for each in reader.page.workers if each.url.endswith("/worker.js"))
        reader.page.evaluate(HURRY_THE_WATCHDOG)
        with reader.page.expect_worker():
            worker.evaluate(f"() => {{ {sabotage}; }}")
            assert result_of(reader.roll(check, faces=face)) == ("success", face + 3)
        expect(check).to_have_attribute("data-state", "ready")


def test_a_sheet_says_so_if_its_code_does_not_arrive(new_reader, host):
    host.fault = lambda path: "cut" if path.endswith("sheets.zip") else None
    reader = new_reader().open("dread/play/")
    expect(reader.page.get_by_text("Check your connection. Then reload the page.")).to_be_visible()
    host.fault = lambda _: None
    reader.page.reload()
    reader.page.locator(".r-tile").first.click()
    expect(reader.page.locator("roller-sheet .r-result .r-verdict")).to_be_visible()
