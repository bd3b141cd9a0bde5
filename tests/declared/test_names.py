from roller.declared.names import GitHubAnchors, UniqueNames


def test_namesakes_are_numbered_past_the_names_that_are_taken():
    names = UniqueNames(["check", "hit-2"])
    assert [*map(names.unique, ["check", "hit", "hit", "hit", "hit-3"])] == [
        "check-2",
        "hit",
        "hit-3",
        "hit-4",
        "hit-3-2",
    ]


def test_repeated_headings_are_numbered_as_on_github():
    assert [*map(GitHubAnchors().next_anchor, ["Arms & Armour"] * 3)] == [
        "arms--armour",
        "arms--armour-1",
        "arms--armour-2",
    ]
