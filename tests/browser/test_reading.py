import re

# The short keys, and the words of longer code, that start on one line and end on another.
SPLIT_WORDS = """[...document.querySelectorAll("article :not(pre) > code")].flatMap(({ firstChild: text }) =>
  [...(text?.data ?? "").matchAll(/^\\S{1,22}$|\\w+/g)].filter((word) => {
    const range = new Range();
    range.setStart(text, word.index);
    range.setEnd(text, word.index + word[0].length);
    return new Set([...range.getClientRects()].map(({ top }) => top)).size > 1;
  }).map(([word]) => word))"""


def test_no_key_in_the_guide_breaks_in_the_middle_on_a_phone(reader, host):
    page, split = reader.open("guide/hosting/", wait=False).page, {}
    for path in re.findall(r"<loc>.*?/repo/(guide/.*?)</loc>", (host.folder / "repo/sitemap.xml").read_text()):
        reader.follow(path)
        page.evaluate("for (const fold of document.querySelectorAll('article details')) fold.open = true")
        page.evaluate("new Promise(requestAnimationFrame)")
        split[path] = page.evaluate(SPLIT_WORDS)
    assert len(split) > 8
    assert not {path: words for path, words in split.items() if words}
