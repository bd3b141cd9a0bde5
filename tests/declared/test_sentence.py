import pytest

from roller.declared.sentence import plain_text
from roller.views.sentence import sentence_html


@pytest.mark.parametrize(
    ("markdown", "html", "text"),
    [
        ("**a *b* c** _d_ ~~e~~", "<strong>a <em>b</em> c</strong> <em>d</em> <del>e</del>", "a b c d e"),
        ("2*3*4 a_b_c \\*", "2*3*4 a_b_c *", "2*3*4 a_b_c *"),
        ("[a](https://b.example/)", '<a href="https://b.example/">a</a>', "a"),
        ("[[Page#Part|a]]", '<roller-link to="Page#Part"><a>a</a></roller-link>', "a"),
        ("<img src=x> &amp; &#124;", "&lt;img src=x&gt; &amp; |", "<img src=x> & |"),
        ("`<b>`", "<code>&lt;b&gt;</code>", "<b>"),
    ],
)
def test_a_label_is_a_sentence_of_markdown_whose_html_is_text(markdown, html, text):
    assert (sentence_html(markdown), plain_text(markdown)) == (html, text)


def test_a_label_has_live_dice_and_no_live_script():
    assert 'dice="d6"' in sentence_html("Take `dice: d6` harm")
    assert "href" not in sentence_html("[a](javascript:alert(1))")
