// Made from Python's constants by: python -m tools.protocol_types

export const ALWAYS_PRIVATE = ["+notes", "notes"];
export const ANSWERED_FIELD = "+answered";
export const ENTRY_FIELD = "+entry";
export const FORMAT_VERSION = 2;
export const ID_PATTERN = "[a-z0-9]{1,32}";
export const ID_RANDOM_DIGITS = 8;
export const ID_TIME_DIGITS = 11;
export const MAX_LOGGED_DICE = 30;
export const MAX_NAME_LENGTH = 80;
export const MAX_RELAYS = 8;
export const MAX_ROWS = 100;
export const PRIVATE_FIELD = "+private";
export const RELAY_PATTERN = "(wss://[^\\s/@#]+|ws://(127\\.0\\.0\\.1|localhost)(:\\d+)?)(/[^\\s#]*)?";
export const RESERVED_PREFIX = "+";
export const SESSION_BREAK_HOURS = 6;
export const TABLE_LINK_PREFIX = "#table=";
export const TURN_FIELD = "+turn";
export const UNDO_MARK = "undo";
