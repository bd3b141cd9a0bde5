KEEP_MEMORY = """const { instantiate } = WebAssembly;
WebAssembly.instantiate = async (module, imports) => {
  const made = await instantiate(module, imports);
  self.memory ??= imports?.env?.memory ?? made.exports?.memory;
  return made;
};"""
ROLL = """async (times) => {
  const status = document.querySelector("article .r-result");
  for (let roll = 0; roll < times; roll++) {
    document.querySelector(".r-primary, .r-tile").click();
    while (status.ariaBusy) await new Promise((resolve) => setTimeout(resolve));
  }
}"""
PAGES = ("dread/rules/", "flesh-and-restraint/rules/", "facets/play/", "rule-of-three/", "elder-days/")


def settled_heap(page, tools):
    """The heap in bytes, once it has stopped shrinking. Just after many rolls it holds megabytes that then go."""
    sizes = []
    while len(sizes) < 3 or sizes[-1] < sizes[-3] * 0.99:
        page.wait_for_timeout(500)
        tools.send("HeapProfiler.collectGarbage")
        sizes.append(tools.send("Runtime.getHeapUsage")["usedSize"])
    return min(sizes)


def test_many_rolls_over_many_pages_share_one_worker_and_do_not_pile_up(new_reader, host):
    reader = new_reader(reduced_motion="reduce")
    reader.prefix_worker(host, KEEP_MEMORY)
    page = reader.open("elder-days/").page
    tools = page.context.new_cdp_session(page)
    [worker] = [each for each in page.workers if each.url.endswith("/worker.js")]
    assert worker.evaluate("[fetch, WebAssembly.instantiateStreaming].every((each) => /native code/.test(each))")

    def play(laps, rolls):
        for path in PAGES * laps:
            reader.follow(path)
            page.evaluate(ROLL, 2)
        page.evaluate(ROLL, rolls)
        heap = settled_heap(page, tools)
        python = worker.evaluate("memory.buffer.byteLength")
        return tools.send("Memory.getDOMCounters") | {"heap": heap, "python": python}

    early, late = play(1, 200), play(2, 400)
    for measure in ("nodes", "jsEventListeners", "python"):
        assert late[measure] <= early[measure] * 1.25, measure
    assert late["heap"] <= early["heap"] * 1.5  # it is about 1.2
    assert sum(path.endswith(".wasm") for path, _ in host.sent) == 1
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.includes(':log:')).length") == 200
