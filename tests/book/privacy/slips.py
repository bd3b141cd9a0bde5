"""Secrets as people mistype them. Each has the word hushed wherever its writer plainly meant it to be secret."""

CALLOUTS = [
    *(
        f"{first}\n> hushed\n>\n> hushed"
        for first in (
            *(">[!secret]", "> [! secret ]", "> [!SECRET]-", "> [ !secret]", "> [!secret ] hushed", "> [!!secret]"),
            *("> [secret]", "> [secret!]", "> !secret", "> [!secret}", "> {!secret}", "> (!secret)", "> [[!secret]]"),
            *("> **[!secret]**", "> \\[!secret\\]", "> [!gm only]", "> [!GM's notes]", "> [!note|secret]"),
            *(
                "> [!note secret]",
                "> [!secret]: hushed",
                "> [!scret]",
                "> [1secret]",
                "> ![secret]",
                "> ![secret] hushed",
            ),
            *(">\xa0[!secret]", ">\t[!secret]", ">     [!secret]", ">> [!secret]", "> > [!secret]", "    > [!secret]"),
            *("> ## [!secret]", "\\> [!secret]", "[!secret]", "> [!secret\xa0]", "> [！secret]"),
            *("> [!🔒 secret]", "> [!note] **GM only**", "> [!note] GM only:", "> [!note] [!secret]", "> [!note][!gm]"),
            *("> [!note Secret", "> [!only gm"),
        )
    ),
    "> [!secret]\nhushed\nhushed",
    "> [!secret]\n> hushed\nhushed\n> hushed",
    "> [!secret]\n- hushed\n- hushed",
    "> [!secret]\n> hushed:\n- hushed\n- hushed",
    "> [!secret]\n> hushed\n1. hushed\n2. hushed",
    "> [!secret]\n> hushed\n| a | b |\n|-|-|\n| hushed | c |",
    "> [!secret]\n> | a | b |\n> |-|-|\n| hushed | c |",
    "> [!secret]\n> hushed\n```\nhushed\n```",
    "> [!secret]\n> ```\nhushed\n> ```\n> hushed",
    "> [!secret]\n> - hushed\nhushed\n- hushed\n> hushed",
    "> [!secret]\n\n> hushed",
    "> [!secret] hushed\n\n> hushed",
    "> [!secret]\n\nhushed",
    "> [!secret]\n> hushed\n    > hushed\n    >\n    > hushed",
    "> [!secret]\n> hushed\n> [!note]\n> hushed",
    "> [!note]\n> a\n> [!secret]\n> hushed\n>\n> hushed",
    "> [!note]\n> a\n> > [!secret]\n> hushed",
    "> [!note]\n> > [!secret]\n> > hushed\n> hushed",
    "- > [!secret]\n> hushed\n>\n> hushed",
    "- a\n  > [!secret]\n> hushed",
    "1. a\n   > [!secret]\n  > hushed",
    "Words > [!secret]\n> hushed",
    "## Inn > [!secret]\n> hushed",
    "> [!secret]\n> ---\n> hushed",
    "> [!secret\n> ---\n> hushed",
    "[!secret]\nhushed\n- hushed",
    "[!secret]\n\nhushed",
    "| a | b |\n|-|-|\n| c | d |\n> [!secret]\n> hushed",
    "<div>\n> [!secret]\n> hushed\n</div>",
    "<div>\n[!secret]\n> hushed\n>\n> hushed\n</div>",
    "A stray ` here\n> [!secret]\n> hushed ` hushed",
]

INDENTED_BOXES = [
    *(
        f"{first}\n    hushed\n\n    hushed"
        for first in (
            *("!!!secret", "!!!  secret", "!!!\tsecret", "!! secret", "!!!! secret", "! ! ! secret", "???+secret"),
            *("??? + secret", "???- secret", "?? secret", '!!! secret "hushed', "!!! secret 'hushed'", "!!! secret:"),
            *("!!! secret “hushed”", "!!! secret hushed's plan", '!!! "Secret"', '!!! note "GM only"', "!!! [secret]"),
            *("!!! note GM only", "!!! note 'GM only'", '!!! note "GM only', "!!! secert", "!!! gm-only inline end"),
            *(
                "!!!\xa0secret",
                "  !!! secret",
                "    !!! secret",
                "Words\n!!! secret",
                "!!! note, secret",
                '=== "GM notes"',
            ),
            *("!!! note “GM only”", '!!! secret "hushed" inline', "!!! secret, note"),
        )
    ),
    "!!! secret\nhushed\nhushed",
    "!!! secret\nhushed\n- hushed",
    "!!! secret\nhushed\n\n    hushed",
    "!!! secret\n  hushed\n\n  hushed",
    "!!! secret\n\thushed\n\n\thushed",
    "!!! secret\n    hushed\nhushed\n\n    hushed",
    "!!! secret\n    hushed\n\n  hushed",
    "!!! secret\n\xa0\xa0\xa0\xa0hushed\n\n\xa0\xa0\xa0\xa0hushed",
    "!!! secret\n    hushed\n\xa0\n    hushed",
    '!!! secret "hushed"\n\nhushed',
    "!!! secret\nhushed\n\nhushed\n!!!",
    "- !!! secret\n  hushed",
    "- a\n\n    !!! secret\n    hushed",
]

FENCED_BOXES = [
    *(
        f"{first}\nhushed\n\nhushed\n:::"
        for first in (
            *(":::secret", ":: secret", "::secret", ":::: secret", "::: {.secret}", "::: {.secret", ":::{secret}"),
            *("::: secret :::", ":::\tsecret", ":::\xa0secret", "::: Secret: hushed", "::: [secret]", '::: "secret"'),
            *(
                "::: note secret",
                "::: note GM only",
                "::: note GM's notes",
                ":::note[GM only]",
                "::: gm only",
                "::: secert",
            ),
            *("    ::: secret", "Words\n::: secret", "Words ::: secret", "- ::: secret", ";;; secret"),
            *("::: {.note .secret} hushed's", '::: note "GM only"', ":::note{.secret}", "::: spoiler"),
        )
    ),
    "::: secret hushed :::",
    "::: secret\nhushed\n::\n\nhushed",
    "::: secret\nhushed\n\n## hushed\n\nhushed",
    "::: secret\n```\n:::\n```\nhushed\n:::",
    "::: secret\n:::: note\nhushed\n::::\nhushed\n:::",
    ":::: secret\n:::\nhushed\n:::\nhushed\n::::",
    "- a\n  ::: secret\n  hushed\n\nhushed\n:::",
    "> ::: secret\n> hushed\n\nhushed\n:::",
    "{{secret\nhushed\n\nhushed\n}}",
    "{{ secret\nhushed\n\nhushed\n}}",
    "{{note,secret\nhushed\n\nhushed\n}}",
    "{{note, secret\nhushed\n\nhushed\n}}",
    "{{secret hushed}}",
    "```ad-secret\nhushed\n```",
    "```ad-secret\nhushed\n```text\nhushed\n```\nhushed\n```",
    "```ad-note\ntitle: GM only\nhushed\n```",
    "```ad secret\nhushed\n```",
    "``ad-secret\nhushed\n\nhushed\n``",
    "``` secret\nhushed\n```",
    "```text {.secret}\nhushed\n```",
    "```\nhushed\n```\n{.secret}",
    "```\nhushed\n``` {.secret}",
    "```\nmap\n\n> [!secret]\n> hushed\n\n```roller\nroll: d6\n```",
    "```\nmap\n``\n\n%% hushed %%\n\n```text\nmap\n```",
]

_CLASSES = (
    *("{.secret}", "{ .secret }", "{: .secret}", "{:.secret }", "{secret}", "{Secret}", "{. secret}", "{.secret"),
    *("{.Secret}", "{.gm-only}", "{.gm only}", "{GM only}", "{.secert}", "{.secret}.", "{.secret} ", "{..secret}"),
    *("{,secret}", "{.secret]", "{.secret)", "[.secret]", "(.secret)", "[.secret}", ".secret}", "{{.secret}}"),
    *("{.wide .secret}", "{.wide, .secret}", "{.wide,.secret}", "{#a .secret}", "{class=secret}", "{class='secret'}"),
    *(
        "\\{.secret\\}",
        "**{.secret}**",
        "{.secret} ^a1",
        "{.secret} %% a %%",
        "{.\xa0secret}",
        ".{secret}",
        "{:secret}",
    ),
)
CLASSES = [
    *(
        shape.replace("MARK", mark)
        for mark in _CLASSES
        for shape in (
            "## hushed MARK\n\nhushed\n\n### hushed\n\nhushed",
            "hushed\nhushed MARK",
            "- a\n- hushed MARK\n  - hushed\n- b",
            "| a | b |\n|-|-|\n| hushed | hushed MARK |",
            "| a | hushed MARK |\n|-|-|\n| b | hushed |",
        )
    ),
    *(
        f"{heading}\n\nhushed\n\nhushed"
        for heading in (
            *(
                "## hushed{.secret}",
                "## {.secret} hushed",
                "##hushed {.secret}",
                "## hushed {.secret} ##",
                "## hushed\n{.secret}",
            ),
            *("## hushed\n\n{.secret}", "{.secret}\n## hushed", "hushed {.secret}\n---"),
            *("    ## hushed {.secret}", "##\xa0hushed {.secret}", "**hushed** {.secret}", "**hushed {.secret}**"),
            *("####### hushed {.secret}", "\\## hushed {.secret}"),
            *("<h2>hushed {.secret}</h2>", "**## hushed** {.secret}", "## hushed\n{secret}", "## hushed\n{.secret"),
        )
    ),
    "hushed\n{.secret}",
    "hushed\n\n{.secret}",
    "{.secret}\nhushed",
    "{secret}\n\nhushed",
    "{.secret} hushed",
    "hushed {.secret}\nhushed",
    "hushed {.\nsecret}",
    "hushed\n    {.secret}",
    "hushed: {.secret}\n\n- hushed",
    "hushed {.secret}\n- hushed\n- hushed",
    "hushed: {.secret}\n\n```\nhushed\n```",
    "hushed: {.secret}\n\n![[hushed.png]]",
    "hushed: {.secret}\n- hushed\n* hushed",
    "![hushed](hushed.png){.secret}",
    "![[hushed.png]] {.secret}",
    "[hushed]{.secret}",
    "It`s hushed {.secret}\nand it`s hushed",
    "- hushed {.secret}\n - hushed\n- a",
    "1. hushed {.secret}\n  - hushed\n  - hushed\n2. a",
    "1. hushed {.secret}\n- hushed\n2. a",
    "1. hushed {.secret}\n\n  hushed\n2. a",
    "- hushed {.secret}\n\t- hushed\n- a",
    "- hushed\n  {.secret}\n  - hushed",
    "- hushed\n{.secret}",
    "- [ ] hushed {.secret}\n  - hushed",
    "-hushed {.secret}\n  - hushed",
    "• hushed {.secret}\n  • hushed",
    "- ### hushed {.secret}\n  hushed",
    "> hushed {.secret}\n> hushed",
    "> hushed\n{.secret}",
    "| a | b |\n|-|-|\n| hushed | hushed | {.secret}",
    "| a | b |\n|-|-|\n{.secret} | hushed | hushed |",
    "| a | b |\n|-|-|\n| hushed | hushed {.secret}",
    "| a | hushed | {.secret}\n|-|-|\n| b | hushed |",
    "| a | hushed |\n|-|-| {.secret}\n| b | hushed |",
    "| a | hushed |\n|-|- {.secret}|\n| b | hushed |",
    "| a | hushed {.secret} |\n| b | hushed |",
    "| a | hushed {.secret} |\n\n|-|-|\n\n| b | hushed |",
    "| a | hushed {.secret} |\n|—|—|\n| b | hushed |",
    "| a | hushed {.secret} |\n|-|\n| b | hushed |",
    "| a | hushed {.secret} |\n|-|-|\n| b | hushed |\n\n| c | hushed |",
    "| a | hushed {.secret} |\n|-|-|\n| b | hushed\nhushed |\n| c | hushed |",
    "| a | hushed {.secret} |\n|-|-|\n| b | hushed\n- hushed |\n| c | hushed |",
    "| a | hushed {.secret} |\n|-|-|\n| b | hushed |\n    | c | hushed |",
    "| a | hushed {.secret} |\n|-|-|\n| b | hushed | hushed |\n| c | hushed | hushed |",
    "| a | b | hushed {.secret} |\n|-|-|-|\n| c | d hushed |",
    "| a | b | hushed {.secret} |\n|-|-|-|\n| c | hushed |",
    "| a | b |\n|-|-|\n| hushed {.secret} | hushed\nhushed |",
    "| a | b |\n|-|-|\n| hushed | hushed\nhushed {.secret} |",
    "| a | b |\n|-|-|\n| hushed | hushed |\n{.secret}",
    "| a | b |\n|-|-|\n| hushed | hushed |\n\n{.secret}",
    "| a | GM notes |\n| b | hushed |",
]

_OPENERS = (
    *("<!--gm-only-->", "<!-- GM ONLY -->", "<!--- gm-only --->", "<!-- gm-only: -->", "<!-- gm-only start -->"),
    *("<!-- gm-only ->", "<!- gm-only -->", "<-- gm-only -->", "<!—gm-only—>", "<!– gm-only –>", "< !-- gm-only -->"),
    *("<!-- gm-only --!>", "<!-- gm-only>", "<!-- gm-olny -->", "<!-- secert -->", "<!-- gm-only: hushed -->"),
    *("<!-- gm-only (hushed) -->", "<!-- for the GM -->", "<!-- spoilers -->", "%% gm-only %%", "<gm-only>"),
    *(
        "\\<!-- gm-only -->",
        "&lt;!-- gm-only --&gt;",
        "<!-- #gm-only -->",
        "<!--\ngm-only\n-->",
        "<!-- keeper only -->",
    ),
    "<!-- gm-only section -->",
)
PAIRS = [
    *(f"{opener}\nhushed\n\nhushed\n<!-- /gm-only -->" for opener in _OPENERS),
    *(f"{opener}\nhushed\n\nhushed\n{opener}" for opener in _OPENERS if "hushed" not in opener),
    *(f"{opener}\nhushed\n\nhushed\n{opener.replace('gm', '/gm')}" for opener in _OPENERS),
    *(
        f"<!-- gm-only -->\nhushed\n\nhushed\n{closer}"
        for closer in ("<!-- \\gm-only -->", "<!-- end -->", "</gm-only>")
    ),
    "<!-- secert -->\nhushed\n<!-- /secert -->",
    "<!-- spoilers -->\nhushed\n<!-- /spoilers -->",
    "<!-- /gm-only -->\nhushed\n<!-- /gm-only -->",
    "<!-- gm-only -->\nhushed\n<!-- secret -->\nhushed\n<!-- /secret -->\nhushed\n<!-- /gm-only -->",
    "| a | b |\n|-|-|\n<!-- gm-only -->\n| hushed | c |\n<!-- /gm-only -->",
    "It`s <!-- gm-only --> hushed <!-- /gm-only --> and it`s",
    "[secret]\nhushed\n\nhushed\n[/secret]",
]

HTML = [
    *(
        f"{opener}\n\nhushed\n\nhushed\n\n</div>"
        for opener in (
            *("<div class=secret>", "<DIV CLASS='Secret'>", "<div class = “secret”>", '<div class="secret>'),
            *('<div class=secret">', '<div class="secret"', '<div class="wide, secret">', '<div class=".secret">'),
            *('<div class:"secret">', '<div class"secret">', '<divclass="secret">', '< div class="secret">'),
            *(
                '<div clas="secret">',
                "<div secret>",
                "<div .secret>",
                '<div\n  class="secret">',
                '<div class="secret"/>',
            ),
            *('<div class="secert">', "<div class=”secret”>", "<div class=‘secret’>", '<div className="secret">'),
            *('<div id="a"class="secret">', '<div class="wide" class="secret">', 'div class="secret">'),
            *(
                '<div class="wide secert">',
                '<div class="gm only">',
                '<span class="secret">',
                '<div class=\\"secret\\">',
            ),
        )
    ),
    '<div class="secret">\nhushed\n<div>\n\nhushed',
    '<div class="secret">\n<div>hushed</div>\nhushed\n</div>',
    '<p class="secret">hushed<p>hushed</p>',
    'a <span class="secret">hushed<span> hushed',
    'a <span class="secret" hushed</span>',
    'a <span class="secret"hushed</span>',
    "<secret>\nhushed\n<secret>",
    "<gm-only>\nhushed\n\nhushed",
    "<gm only>\nhushed\n</gm only>",
    "<secret>\nhushed\n</secert>",
    "<details><summary>GM notes\n\nhushed\n\n</details>",
    "<details><summary>GM notes<summary>\n\nhushed\n\n</details>",
    "<details><summary><b>Spoilers</b></summary>\n\nhushed",
    "<summary>GM notes</summary>\n\nhushed\n\n</details>",
    '<ul><li class="secret">hushed<li>a</ul>',
]

COMMENTS = [
    *("Name: %%%% Age: %%hushed%% Job: %%%%", "%%a%%%%hushed%% b %%hushed%%%%c%%"),
    "```statblock\nname: A %%%% b %%hushed%%\n```",
    *("%% hushed", "%% hushed %", "%%hushed%%", "%%% hushed %%%", "%%%% hushed %%%%", "% hushed %%"),
    *("%% hushed\n\nhushed %%", "%% hushed 50%% hushed %%", "%% hushed %\n\n%% hushed %%", "%% hushed -->"),
    *("<!-- hushed", "<!-- hushed ->", "<!- hushed -->", "<!— hushed —>", "<! -- hushed -->"),
    *("<!-- hushed <!-- hushed --> hushed -->", "<!-- hushed %%"),
    *("It`s %% hushed %% and it`s", "`a` %% `hushed` %%", "%% hushed\n```\nhushed\n%%", "    %% hushed %%"),
    *("| a |\n|-|\n| %% hushed | hushed %% |", "## A %% hushed %%"),
    *("```statblock\nname: Eel\nhp: 3 %% hushed %%", "```leaflet\nmarker: hushed", "%% hushed\n\na\n\n%% hushed %%"),
]

GUESSES = [
    *(
        f"{heading}\n\nhushed\n\n- hushed"
        for heading in (
            *("## GM notes:", "##GM notes", "## **GM Notes**", "## G.M. notes", "## GM’s Notes", "## GM-Notes ##"),
            *(
                "GM notes\n---",
                "GM notes\n--",
                "**GM notes:**",
                "**GM notes**:",
                "*GM notes*",
                "***GM notes***",
                "GM notes:",
            ),
            *(
                "__DM only__",
                "** GM notes **",
                "**GM notes",
                "GM NOTES",
                "==GM notes==",
                "<b>GM notes</b>",
                "(GM only)",
            ),
            *(
                "## Crypt [GM only]",
                "## Crypt - GM only",
                "## Crypt, GM only",
                "## Crypt (GM only",
                "## Crypt -- GM only",
            ),
            *(
                "## Notes for the GM",
                "## For GM eyes only",
                "## Secrets!",
                "##\xa0GM notes",
                "\t## GM notes",
                "## 🔒 Secrets",
            ),
            *(
                "# # GM notes",
                "**Crypt (GM only)**",
                "Words\n**GM notes**",
                "## GM notes <a id=a></a>",
                "## Crypt (secret)",
            ),
        )
    ),
    *(
        f"{label} hushed\nhushed"
        for label in (
            *(
                "**GM note**:",
                "**GM note: **",
                "*GM note:*",
                "GM note:",
                "**GM note** -",
                "**GM note -**",
                "**GM note:*",
            ),
            *("- **GM note:**", "> **GM note:**", "🔒 **Secret:**", "**Secret**.", "<b>GM note:</b>", "==GM note:=="),
            *(
                "(GM note:",
                "[GM only]",
                "**(GM only)**",
                "**GM note**",
                "GM note -",
                "Words. **GM note:**",
                "- [ ] **GM note:**",
            ),
            *("**GM note (hushed):**", "**GM note;**", "**Note to GM:**", "*GM note* —"),
        )
    ),
    "**GM note:** hushed\n- hushed\n- hushed",
    "**GM notes:**\n- hushed\n\n**hushed:** hushed",
    "a\n**GM note:** hushed:\n- hushed",
    "- **GM notes**\n  - hushed",
    "- a\n  **GM note:** hushed\n  - hushed",
    "| a | b |\n|-|-|\n| c | **GM note:** hushed |",
    "| a | b |\n|-|-|\n| **GM notes** | hushed |",
    "## GM notes\n\n**hushed**\n\n---\n\nhushed",
    "## GM notes\n\nhushed\n---\nhushed",
    "## GM notes\n\nhushed\n-\nhushed",
]

PARTS = [*CALLOUTS, *INDENTED_BOXES, *FENCED_BOXES, *CLASSES, *PAIRS, *HTML, *COMMENTS, *GUESSES]

_SETTINGS = (
    *("secret: true", "secret:true", "Secret : True", "secret = true", "secret true", "secret; true", "secret: 'true'"),
    *(
        "secret: “true”",
        "secret: y",
        "secret: yes!",
        "secret: true # a",
        " secret: true",
        "\tsecret: true",
        "- secret: true",
    ),
    *(
        "secret:\n  - true",
        "secret:\n  true",
        "secret:\ntrue",
        "secret:: true",
        "secrets: true",
        "secrte: true",
        "secret",
    ),
    *(
        "is_secret: true",
        "isPrivate: true",
        "gm only: true",
        "gm_only: yes",
        "secret：true",
        "secret:\xa0true",
        "private",
    ),
    *(
        "publish: no",
        "publish: n",
        "publish:false",
        "publish false",
        "publish: fasle",
        "published: no",
        "publsh: false",
    ),
    *(
        "visibility: GM",
        "visibility: [gm]",
        "visibilty: gm-only",
        "visibility gm-only",
        "visible: gm",
        "visibility: gm only",
    ),
    *("tags: secret", "tags: #secret", "tags: [a, secret", "tags:\n- secret", "tags:\n  -secret", "tags: a; secret"),
    *("tags:\n  - #secret", "Tags: [“secret”]", "tags: [secert]", "tags [secret]", "tags:\n\n  - secret"),
    *("tags:\nsecret", "tags:\n  * secret", "#secret", "title: a: b\nsecret: true", 'title: "a\nsecret: true'),
    *("title: A\n  secret: true", "tags: [a]\ntags: [secret]", "secret: true\nsecret: false"),
    "aliases:\n  - a\n  secret: true",
)
_FENCES = (
    *(
        "---\nX\n",
        "X\n---\n",
        "X\n",
        "--\nX\n--\n",
        "----\nX\n----\n",
        "\n\n---\nX\n---\n",
        " ---\nX\n ---\n",
        "—\nX\n—\n",
    ),
    *(
        "--- X ---\n",
        "---X\n---\n",
        "---\nX---\n",
        "___\nX\n___\n",
        "***\nX\n***\n",
        "\ufeff---\nX\n---\n",
        "+++\nX\n+++\n",
    ),
    *("# Inn\n---\nX\n---\n", "---\ntitle: A\n---\nX\n---\n", "---\ntitle: A\n---\n---\nX\n---\n", "---\n\nX\n\n"),
    *("---yaml\nX\n---\n", "---\ntitle: A\n\nX\n", "- - -\nX\n- - -\n", "\\---\nX\n\\---\n"),
)
PAGES = [
    *(f"---\n{setting}\n---\nhushed" for setting in _SETTINGS),
    *(
        f"{fence.replace('X', setting)}\nhushed"
        for fence in _FENCES
        for setting in ("secret: true", "Publish: False", "visibility: gm-only", "tags: [secret]", "private: yes")
    ),
    *(
        f"hushed\n\n{tag}"
        for tag in (
            *("#secret", "#Secret.", "#gm-only", "#onlygm", "#secret/plot", "#npc #secret", "#npc,#secret"),
            *("(#secret)", "**#secret**", "Tags:#secret", "#secert", "> #secret", "| #secret |", "|#secret|"),
        )
    ),
    *(f"{title}\n\nhushed" for title in ("# hushed {.secret}", "#hushed {.secret}", "hushed {.secret}\n===")),
]
