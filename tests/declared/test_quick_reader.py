"""libyaml reads an ordinary block, and must give exactly what the precise reader would."""

import re
from random import Random

from roller.declared.yaml import reader
from tests.helpers import PROJECT

GUIDE = (PROJECT / "docs/guide/starting-points.md").read_text("utf-8")
BLOCKS = re.findall(r"```roller\n(.*?)```", GUIDE, re.DOTALL)
INSERTIONS = [*"?:,[]{}()#-|>'\"%@`!&*\\ \n“é😀", ": ", "- ", "\n  ", "---\n", "? ", " #1", "max(a, b)", ""]


def described(node):
    if isinstance(node, dict):
        return node.line, [(described(key), described(value)) for key, value in node.items()]
    if isinstance(node, list):
        return node.line, [*map(described, node)]
    return str(node), node.line, node.is_plain, node.is_folded


def test_both_readers_agree_on_mistyped_blocks():
    random = Random(1)
    compared = 0
    for _ in range(1000):
        text = random.choice(BLOCKS)
        at = random.randrange(len(text))
        text = text[:at] + random.choice(INSERTIONS) + text[at + random.choice([0, 0, 1, 3]) :]
        if tree := reader._read_quickly(text):
            assert described(tree) == described(reader._BlockReader(text).read(reader._BlockLoader)), text
            compared += 1
    assert compared > 300
