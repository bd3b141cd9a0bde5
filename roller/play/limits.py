"""Limits and formats that the page's JavaScript applies. tools/protocol_types.py writes them into its constants."""

MAX_NAME_LENGTH = 80
"""The characters of a player's or character's name that are shared with the group."""

MAX_LOGGED_DICE = 30

SESSION_BREAK_HOURS = 6
"""A gap between rolls that is longer than this starts a new session, for the log's table of luck."""

ID_PATTERN = "[a-z0-9]{1,32}"
"""What a character's id may be. A new id is the time in milliseconds and then random digits, all in hexadecimal."""
ID_TIME_DIGITS = 11
ID_RANDOM_DIGITS = 8

RESERVED_PREFIX = "+"
"""Starts the name of a field that no sheet declares. In a scene, such fields are the GM's and are never shared."""

ANSWERED_FIELD = "+answered"
"""In a character: the ids of the proposals that its owner has accepted or dismissed, with spaces between them."""

PRIVATE_FIELD = "+private"
"""In a character: the names of its private fields, with spaces between them. A name stays if the sheet drops it."""

ENTRY_FIELD = "+entry"
"""In a row that was made from the book: the address of its entry."""

TURN_FIELD = "+turn"
"""In a scene: whose turn it is. It is there only during a fight."""

UNDO_MARK = "undo"
"""Follows a number's range in a change to the scene, if that change takes back an earlier one."""

TABLE_LINK_PREFIX = "#table="
"""Starts the fragment of a link that invites to a live table. What follows it is secret."""
