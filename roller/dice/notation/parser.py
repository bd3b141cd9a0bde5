"""Parses an expression into a syntax tree, by recursive descent. If it parses and has no names, it can be rolled.

condition  = all_of {"or" all_of}
all_of     = comparison {"and" comparison}
comparison = {"not"} (sum [comparison sum] | name ("=" | "!=") quote)
sum        = product {("+" | "-") product}
product    = signed {("*" | "/") signed}
signed     = {"+" | "-"} term
term       = atom | [atom] "d" die {modifier} | "{" condition {"," condition} "}" {modifier}
atom       = number | name | "(" condition ")" | function "(" arguments ")"
"""

import re
from collections.abc import Callable, Collection

from roller.dice.bounds import UNLIMITED, bounds_after, total_bounds
from roller.dice.budget import Budget, OverBudgetError
from roller.dice.notation.calls import OF_A_COMPARISON, USAGE, CallBuilder, operands_of
from roller.dice.notation.dialects import advice, late_modifier_error, repeat_error, times_sign_error
from roller.dice.notation.misplaced_modifiers import WrittenPool, check_added_pools
from roller.dice.notation.modifiers import AmbiguousTrigger, PoolReader, negative, take_comparison
from roller.dice.notation.scanner import MAX_NUMBER, MissingBracketsError, Quote, RewriteError, Scanner
from roller.dice.notation.syntax import (
    COMPARISONS,
    FUNCTIONS,
    Chain,
    Condition,
    Expression,
    MixedPool,
    Name,
    Node,
    Operation,
    Pool,
    PoolTemplate,
    child_nodes,
    is_pool,
    names_in,
)
from roller.dice.notation.words import WordReader, WordsByName
from roller.dice.pools import (
    DIVISOR_IS_ZERO,
    MAX_DICE,
    MAX_TOTAL,
    TOO_LARGE,
    too_many_dice_message,
)
from roller.dice.program import Program
from roller.dice.program_odds import program_odds
from roller.errors import RollerError

MAX_DEPTH = 50

_HINTS: dict[object, str] = {
    ")": "This bracket closes nothing. Remove it, or add a ( before it.",
    "(": "An operator is missing before this bracket. Write * to multiply.",
    ",": "A comma belongs in a function or in braces. For a pool of different dice, use braces, as in {d6, d8}kh1.",
    "}": "This brace closes nothing. Remove it, or add a { before it.",
    **dict.fromkeys("<>=", "A condition has one comparison. Join two with and, as in 3 < roll and roll < 6."),
}


def parse(
    text: str, names: Collection[str] = (), pools: Collection[str] = (), words: WordsByName | None = None
) -> Expression:
    """Parse dice notation, or raise a `RollerError` that gives the position, the cause and the fix.

    `names` may stand wherever a number may, and those among `pools` can also be read as dice. `words` has the names
    that can be compared with a word, each with the words that it may be.

    An error offers a rewritten expression only if that expression parses.
    """
    words = words or {}

    def parse_tokens(scanner: Scanner) -> Expression:
        with Budget():  # a divisor may need its odds
            return _ExpressionParser(scanner, pools, WordReader(scanner, names, words)).expression()

    def is_valid(rewrite: str) -> bool:
        try:
            parse_tokens(Scanner(rewrite, [*names, *words]))
        except RollerError:
            return False
        return True

    scanner = Scanner(text, [*names, *words])
    try:
        return parse_tokens(scanner)
    except RollerError as first_error:
        from roller.dice.notation.phrases import phrase_error  # only a mistake pays for this import

        error = phrase_error(scanner, first_error) or first_error
    if isinstance(error, RewriteError) and not all(map(is_valid, error.rewrites)):
        raise error.fallback
    raise error


class _ExpressionParser:
    def __init__(self, scanner: Scanner, pools: Collection[str], words: WordReader) -> None:
        self.scanner = scanner
        self.words = words
        self.last_pool: tuple[Node, WrittenPool] | None = None
        self.pools = pools
        self.dice = 0
        self.depth = 0
        self.notes: list[str] = []
        self.ambiguous_trigger: AmbiguousTrigger | None = None  # of the last pool, while nothing has followed it
        self.bracketed: Node | None = None

    def expression(self) -> Expression:
        scanner, notes = self.scanner, self.notes
        total = self._condition()
        if scanner.next != "":
            raise self._unexpected_token_error("This part cannot be read. Remove it, or join it on with + - * or /.")
        comparison = target = None
        if isinstance(total, Operation) and total.function in COMPARISONS and total is not self.bracketed:
            comparison = total.function
            total, target = total.arguments
        elif self.ambiguous_trigger:
            notes.append(self.ambiguous_trigger.note())
        if (
            comparison
            and isinstance(total, Pool | MixedPool)
            and isinstance(target, int)
            and _could_count(total, target)
        ):
            notes.append(
                f"This compares the total. To count the dice that qualify, write {total.text}cs{comparison}{target}."
            )
        text = scanner.text[scanner.start :].strip()
        line = getattr(scanner.text, "line", None)  # text that was read from a host's block knows its line
        return Expression(text, total, comparison, target or 0, tuple(dict.fromkeys(notes)), self.dice, line)

    def _unexpected_token_error(self, default: str) -> RollerError:
        """The most helpful error for a token that cannot follow what has been read."""
        scanner = self.scanner
        if error := repeat_error(scanner) or times_sign_error(scanner):
            return error
        if message := advice(scanner):
            return scanner.error(message)
        if error := late_modifier_error(scanner):
            return error
        previous = scanner.previous
        if isinstance(previous, Name) and previous.name in self.pools and scanner.next in ("k", "c", "r", "!"):
            name = previous.name
            default = f"Modifiers go with the dice. Read a step as in highest({name}, 2) or count({name} >= 5)."
        return scanner.unreadable(_HINTS.get(scanner.next, default))

    def _condition(self) -> Node:
        """Parse `and` and `or` in one loop, so that a nested bracket needs little recursion."""
        options = [[self._comparison()]]
        while word := self.scanner.take_keyword("and", "or"):
            self._check_condition()
            if word == "or":
                options.append([])
            condition = self._comparison()
            options[-1].append(condition)
            self._check_condition()
            if isinstance(condition, int):
                self.notes.append(
                    f"The {condition} after {word} is not compared with anything. "
                    "Write each comparison in full, as in roll = 19 or roll = 20."
                )
        return _joined("or", [_joined("and", conditions) for conditions in options])

    def _comparison(self) -> Node:
        negations = 0
        while self.scanner.next == "not":
            self.scanner.advance()
            negations += 1
        node = self.words.comparison() or self._chain(("+", "-"), self._product)
        if comparison := take_comparison(self.scanner):
            start = self.scanner.position
            node = Operation(comparison, (node, self._chain(("+", "-"), self._product)))
            may_be_range = comparison in ("=", "!=") and isinstance(node.arguments[1], Chain)
            if may_be_range and (span := re.fullmatch(r"(\d+)[-–](\d+)", self.scanner.since(start))):
                self.notes.append(
                    f"{span[0]} is a subtraction here. For a range, write roll >= {span[1]} and roll <= {span[2]}."
                )
            self.ambiguous_trigger = None
        if not negations:
            return node
        self._check_condition()
        return Operation("not", (node if negations % 2 else Operation("not", (node,)),))

    def _check_condition(self, counting: bool = False) -> None:
        """Refuse d6! >= 4 where a condition is needed: it is a pool, and would always hold."""
        if self.ambiguous_trigger:
            raise self.ambiguous_trigger.error(
                self.scanner, "A condition is needed before this, but", counting=counting
            )

    def _product(self) -> Node:
        return self._chain(("*", "/"), self._term)

    def _chain(self, symbols: tuple[str, str], read: Callable[[], Node]) -> Node:
        first = read()
        if self.scanner.next not in symbols:
            return first
        rest = []
        ends = _known_bounds(first)
        added = self._as_written(first)
        while symbol := self.scanner.take(*symbols):
            start = self.scanner.position
            operand = read()
            if symbol == "/" and not names_in(operand) and not _never_zero(operand):
                raise self.scanner.error(DIVISOR_IS_ZERO, start)
            ends = bounds_after(ends, symbol, _known_bounds(operand))
            if max(map(abs, ends)) > MAX_TOTAL:
                raise self.scanner.error(TOO_LARGE, start)
            if symbol == "+" and (written := self._as_written(operand)):
                added += written
                self.notes += check_added_pools(self.scanner, added)
            rest.append((symbol, operand))
        return Chain(first, tuple(rest))

    def _as_written(self, node: Node) -> list[WrittenPool]:
        """How the node was written, if it is the pool that was parsed last. Otherwise an empty list."""
        return [self.last_pool[1]] if self.last_pool and self.last_pool[0] is node else []

    def _term(self) -> Node:
        scanner = self.scanner
        minus = False
        while scanner.next in ("-", "+"):
            if scanner.next == "-":
                minus = not minus
            scanner.advance()
        start, dice_before = scanner.position, self.dice
        node: Node | None
        if function := scanner.take_function():
            node = self._call(function, start)
            self._refuse_modifier_after(node, start)
        elif scanner.next == "{":
            node = self._mixed_pool()
        else:
            self.words.refuse_as_a_number()
            node = self._bracket() if scanner.next == "(" else scanner.take_number()
        is_late_drop = self.dice > dice_before and (scanner.sees("dl") or scanner.sees("dh"))  # as in (d6 + d8)dl1
        if not is_late_drop and scanner.take_die():
            node = self._pool(1 if node is None else self._fixed(node, dice_before, start), start)
        elif node is None:
            raise self._missing_operand_error()
        return negative(node) if minus else node

    def _refuse_modifier_after(self, call: Node, start: int) -> None:
        scanner = self.scanner
        if is_pool(call, self.pools) and any(map(scanner.sees, ("k", "dh", "dl", "cs"))):
            rewrite = scanner.rewritten(start, scanner.previous_end, f"{{{scanner.since(start)}}}")
            cause = "To keep, drop or count the dice that a function gives, put it in braces."
            raise scanner.offer(f"{cause} Write {rewrite}.", rewrite, fallback=cause)

    def _missing_operand_error(self) -> RollerError:
        scanner = self.scanner
        if word := next((word for word in FUNCTIONS if scanner.next == word), None):
            located = scanner.error(f"{word} needs its brackets, as in {USAGE[word][2]}.")
            error = MissingBracketsError(str(located), position=located.position)
            error.word = word
            return error
        if isinstance(scanner.next, Quote):
            return scanner.error(self.words.stray_quote_message())
        if not scanner.at_bare_word and (message := advice(scanner)):
            return scanner.error(message)
        return scanner.unreadable("A number or dice must come here, such as 3 or 2d6.")

    def _pool(self, size: Node, start: int) -> Node:
        reader = PoolReader(self.scanner, self._number, start, size)
        pool = reader.read()
        self._count_dice(size if isinstance(size, int) else 1, start)
        self.notes += reader.notes
        self.ambiguous_trigger = reader.ambiguous_trigger
        self.last_pool = pool, WrittenPool(reader, start + len(self.scanner.since(start)))
        return pool

    def _mixed_pool(self) -> Node:
        scanner = self.scanner
        start = self._open_bracket()
        dice_before = self.dice
        scanner.take("{")
        items = [self._condition()]
        while scanner.take(","):
            items.append(self._condition())
        self._close_bracket(start, "}")
        added = _sum_terms(items[0])
        spread = len(items) == 1 and all(is_pool(each, self.pools) and not _counts_successes(each) for each in added)
        may_have_several_dice = self.dice > dice_before + 1 or any(
            is_pool(each, self.pools) for each in operands_of(items[0]) if not isinstance(each, Pool)
        )
        if len(items) == 1 and not spread and may_have_several_dice:
            raise scanner.error(
                "One item in braces is a sum of dice and nothing else, as in {2d6 + 3d8}kh2 + 1. "
                "To choose among totals, put commas between them, as in {2d6 + 1, 3d8}kh1. "
                "To take one pool's dice out of another, use cancel, as in cancel(4d6, 3d6).",
                start,
            )
        reader = PoolReader(scanner, self._number, start, -1 if spread else len(items))
        modifiers = reader.read_for_braces()
        self.notes += reader.notes
        text = scanner.since(start)
        return MixedPool(text, tuple(added if spread else items), spread, modifiers._replace(text=text))

    def _bracket(self) -> Node:
        start = self._open_bracket()
        self.scanner.take("(")
        self.bracketed = node = self._condition()
        self._close_bracket(start)
        return node

    def _open_bracket(self) -> int:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.scanner.error(f"The limit is {MAX_DEPTH} nested brackets. Remove some.")
        return self.scanner.position

    def _close_bracket(self, start: int, closer: str = ")") -> None:
        if not self.scanner.take(closer):
            raise self._unexpected_token_error(
                f"The bracket at character {start + 1} is still open. Add a {closer} here."
            )
        self.depth -= 1
        self.ambiguous_trigger = None

    def _call(self, function: str, start: int) -> Node:
        scanner = self.scanner
        builder = CallBuilder(function, scanner, start, self.pools)
        opened = self._open_bracket() - 1
        question = scanner.take_quote() if function == "ask" else ""
        if function == "ask" and not question:
            raise builder.usage_error()
        arguments: list[Node] = []
        has_more = bool(scanner.take(",")) if question else scanner.next != ")"
        while has_more:
            position, dice_before = scanner.position, self.dice
            argument = self._condition()
            if function == "draw" and len(arguments) != 1:  # the numbers of cards, on either side of the deck
                argument = self._fixed(argument, dice_before, position)
            if not arguments and function in ("if", *OF_A_COMPARISON):
                self._check_condition(counting=function != "if")
            arguments.append(argument)
            has_more = bool(scanner.take(","))
        self._close_bracket(opened)
        node = builder.build(arguments, question)
        self.notes += builder.notes
        if isinstance(node, Pool):
            self._count_dice(node.size - 1, start)  # its deck was counted as one die
        return node

    def _count_dice(self, dice: int, start: int) -> None:
        self.dice += dice
        if self.dice > MAX_DICE:
            raise self.scanner.error(too_many_dice_message(self.dice), start)

    def _number(self) -> Node | None:
        if self.scanner.next != "(":
            return self.scanner.take_number()
        start, dice_before = self.scanner.position, self.dice
        return self._fixed(self._bracket(), dice_before, start)

    def _fixed(self, node: Node, dice_before: int, start: int) -> Node:
        """Check that a bracket used as a pool's number has no dice in it, and fold it if it is constant."""
        low, high = total_bounds(node)
        if self.dice > dice_before or (low == high and abs(low) > MAX_NUMBER):
            raise self.scanner.error(
                f"This must be a fixed number up to {MAX_NUMBER:,}, with no dice in it. "
                "In a rule, roll those dice in an earlier step and use its name.",
                start,
            )
        return low if low == high and not names_in(node) else node


def _joined(word: str, conditions: list[Node]) -> Node:
    return Operation(word, tuple(conditions)) if len(conditions) > 1 else conditions[0]


def _sum_terms(node: Node) -> list[Node]:
    """The terms of a sum with no minus in it. Anything else is one term."""
    is_sum = isinstance(node, Chain) and all(symbol == "+" for symbol, _ in node.rest)
    return [term for part in child_nodes(node) for term in _sum_terms(part)] if is_sum else [node]


def _counts_successes(node: Node) -> bool:
    """Whether it is a pool with cs, and so is worth something other than its dice."""
    node = node.modifiers if isinstance(node, MixedPool) else node
    if isinstance(node, PoolTemplate):
        return any(modifier.word == "cs" for modifier in node.modifiers)
    return isinstance(node, Pool) and node.counted is not None


def _known_bounds(node: Node) -> tuple[int, int]:
    """A node's bounds, or a harmless (1, 1) if they depend on names. Those are checked when it is rolled."""
    low, high = total_bounds(node)
    return (1, 1) if max(-low, high) > MAX_TOTAL else (low, high)


def _could_count(pool: Pool | MixedPool, target: int) -> bool:
    """Whether other tools would read `10d6>=5` as counting dice."""
    if isinstance(pool, MixedPool):
        return not pool.modifiers.modifiers
    reachable = any(map(Condition(">=", target).met_by, pool.die.faces)) or pool.compound
    return not pool.counted and len(pool.kept_ranks(pool.size)) > 1 and reachable


def _never_zero(node: Node) -> bool:
    low, high = total_bounds(node, UNLIMITED)
    if low > 0 or high < 0:
        return True
    try:
        weights, ways = program_odds(Program((), (Expression("", node),)), {}, any_answer=True)
    except OverBudgetError:
        return False
    return (0,) not in weights and sum(weights.values()) == ways
