from tools.protocol_types import FOLDER, declarations


def test_the_pages_types_are_made_from_the_workers():
    committed = {path.name: path.read_text("utf-8") for path in FOLDER.glob("*.d.ts")}
    assert committed == declarations(), "Run: python -m tools.protocol_types"
