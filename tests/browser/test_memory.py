KEEP_MEMORY = """const instantiate = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = async (source, imports) => {
  const made = await instantiate(source, imports);
  self.memory = imports.env.memory ?? made.instance.exports.memory;
  return made;
};"""


def test_a_thousand_rolls_over_fifty_pages_share_one_worker_and_do_not_pile_up(new_reader, host):
    reader = new_reader()
    reader.prefix_worker(host, KEEP_MEMORY)
    page = reader.open("elder-days/").page
    tools = page.context.new_cdp_session(page)
    [worker] = [each for each in page.workers if each.url.endswith("/worker.js")]

    def visit(pages):
        for path in ("dread/rules/", "rule-of-three/", "flesh-and-restraint/rules/", "facets/play/", "elder-days/") * (
            pages // 5
        ):
            reader.follow(path)
            page.evaluate("""async () => {
              const status = document.querySelector(".r-result");
              for (let roll = 0; roll < 20; roll++) {
                document.querySelector(".r-primary, .r-tile").click();
                while (status.ariaBusy) await new Promise((resolve) => setTimeout(resolve));
              }
            }""")
        page.wait_for_timeout(500)
        for _ in range(2):
            tools.send("HeapProfiler.collectGarbage")
        python = worker.evaluate("memory.buffer.byteLength")
        return tools.send("Memory.getDOMCounters") | tools.send("Runtime.getHeapUsage") | {"python": python}

    early, late = visit(15), visit(35)
    for measure in ("nodes", "jsEventListeners", "usedSize", "python"):
        assert late[measure] <= early[measure] * 1.25, measure
    assert sum(path.endswith(".wasm") for path, _ in host.sent) == 1
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.includes(':log:')).length") == 200
