"""Gives the callouts that Material has no colour for that of their nearest kin."""

from xml.etree.ElementTree import Element

from markdown.treeprocessors import Treeprocessor

_KIN = {
    "abstract": ("summary", "tldr"),
    "danger": ("caution", "error"),
    "failure": ("fail", "missing"),
    "info": ("todo",),
    "question": ("help", "faq"),
    "quote": ("cite",),
    "success": ("check", "done"),
    "tip": ("hint", "important"),
    "warning": ("attention",),
}
_KIND_OF = {alias: kind for kind, aliases in _KIN.items() for alias in aliases}


class CalloutKinds(Treeprocessor):
    def run(self, root: Element) -> None:
        for element in root.iter():
            classes = element.get("class", "").split()
            kinds = [_KIND_OF[name] for name in classes if name in _KIND_OF]
            if kinds and (element.tag == "details" or "admonition" in classes):
                element.set("class", " ".join([*classes, *kinds]))
