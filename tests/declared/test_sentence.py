import pytest

from roller.book.pages.sentences import compile_markdown
from roller.mechanics.sentence import Sentence, Span, plain_text
from roller.views.sentence import sentence_html


@pytest.mark.parametrize(
    ("markdown", "html", "text"),
    [
        ("**a *b* c** _d_ ~~e~~", "<strong>a <em>b</em> c</strong> <em>d</em> <del>e</del>", "a b c d e"),
        ("2 * 3 * 4 a_b_c \\*", "2 * 3 * 4 a_b_c *", "2 * 3 * 4 a_b_c *"),
        ("[a](https://b.example/)", '<a href="https://b.example/">a</a>', "a"),
        ("[a [b]](/x/)", '<roller-link to="/x/"><a>a [b]</a></roller-link>', "a [b]"),
        ("10**gold** caf&eacute;", "10<strong>gold</strong> café", "10gold café"),
        ("<img src=x> &amp; &#124;", "&lt;img src=x&gt; &amp; |", "<img src=x> & |"),
        ("`<b>`", "<code>&lt;b&gt;</code>", "<b>"),
    ],
)
def test_a_label_is_a_sentence_of_markdown_whose_html_is_text(markdown, html, text):
    label = compile_markdown(markdown)
    assert (sentence_html(label), plain_text(label)) == (html, text)


def test_a_label_has_live_dice_and_no_live_script():
    assert 'dice="d6"' in sentence_html(compile_markdown("Take `dice: d6` harm"))
    assert "href" not in sentence_html(Sentence("a", [Span("link", "javascript:alert(1)")]))
