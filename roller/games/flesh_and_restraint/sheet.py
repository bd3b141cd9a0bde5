"""The Flesh & Restraint sheet: eight stats that take damage, FAVOR, and the enemies on the table."""

from functools import partial

from roller.authoring import (
    Board,
    Call,
    Character,
    Flag,
    Group,
    Input,
    Number,
    Option,
    RollerError,
    Row,
    Sheet,
    Turn,
    Words,
    counted,
    field_like,
)
from roller.games.flesh_and_restraint.rules import GAME, STATS, is_wounded

_HEALTH = ("flesh", "restraint")
_MOST_OFFERED = 5  # choices of how many FAVORs to spend


def _lay_out(board: Board, character: Character) -> None:
    board.alerts += _conditions(character)
    board.panel("Checks", rule="check", edits="stats")
    dc = board.borrow("check", "dc")
    amount = board.borrow("damage", "amount", label="Damage on a failure")
    for name in STATS:
        stat = name.lower()
        call = board.call("check", stat=character[stat], dc=dc)
        detail = f"{character[stat]}/{character[f'{stat}_max']}"
        board.tile(stat, name, detail, f"{name} check", odds=call, move=partial(_check, stat, call))
        hurt = partial(_hurt, board, stat, amount)
        board.follow_up(f"damage/{stat}", f"Take {amount} {name} damage", f"{name} damage", hurt)

    board.panel("Attack", rule="attack", edits="enemies")
    for enemy in character.rows("enemies"):
        name = enemy["name"] or "Enemy"
        call = board.call(
            "attack",
            violence=character["violence"],
            enemy_violence=enemy["violence"],
            sides=character["sides"],
            enemy_sides=enemy["sides"],
            wounded=_wounded(character),
            enemy_wounded=_wounded(enemy),
        )
        detail = f"FLESH {enemy['flesh']}/{enemy['flesh_max']}" + (", wounded" if _wounded(enemy) else "")
        board.tile(enemy.key, name, detail, f"Attack on {name}", odds=call, move=partial(_attack, board, enemy, call))

    board.panel("Spend FAVOR", rule="favor", edits="favors")
    for held in character.rows("favors"):
        name = f"FAVOR ({held['company'] or 'a Company'})"
        call = board.call("favor", connections=character["connections"], favors=min(held["count"], 1), dc=dc)
        board.tile(held.key, name, f"{held['count']} held", name, odds=call, move=partial(_spend, board, held, dc))

    board.panel("Free actions", rule="vote")
    vote = board.call("vote", players=board.borrow("vote", "players"), votes=board.borrow("vote", "votes"))
    board.tile("vote", "Count the vote", "", "Vote on a free action", move=lambda turn: turn.run(vote))


def _maximum(creature: Character | Row, stat: str) -> int:
    """The two numbers are typed one after the other, so for a moment the current one may be the larger."""
    return max(creature[stat], creature[f"{stat}_max"])


def _wounded(creature: Character | Row) -> bool:
    return is_wounded(creature["flesh"], _maximum(creature, "flesh"))


def _conditions(character: Character) -> list[str]:
    if character["dead"]:
        return ["Dead"]
    conditions = ["Broken down"] if character["broken"] else []
    conditions += ["Wounded"] if _wounded(character) else []
    for name in STATS:
        if character[name.lower()] == 0:
            conditions.append(f"{name} 0: {'critical' if name.lower() in _HEALTH else 'its rolls fail'}")
    return conditions


def _check(stat: str, call: Call, turn: Turn) -> None:
    if turn.run(call).outcome == "failure":
        turn.offers += [f"damage/{each}" for each in dict.fromkeys((*_HEALTH, stat))]


def _damage(board: Board, creature: Character | Row, stat: str, amount: int, turn: Turn) -> str | None:
    call = board.call(
        "damage",
        stat=stat if stat in _HEALTH else "other",
        who="enemy" if isinstance(creature, Row) else "player",
        current=creature[stat],
        maximum=_maximum(creature, stat),
        amount=amount,
    )
    condition, creature[stat] = turn.run(call)
    return condition


def _hurt(board: Board, stat: str, amount: int, turn: Turn) -> None:
    condition = _damage(board, board.character, stat, amount, turn)
    if condition in ("dead", "breakdown"):
        board.character["dead" if condition == "dead" else "broken"] = True


def _attack(board: Board, enemy: Row, call: Call, turn: Turn) -> None:
    if board.character["dead"]:
        raise RollerError(f"{board.character.name} is dead. Undo the last hit, or clear Dead under Edit.")
    outcome = turn.run(call).outcome
    if outcome == "lose":
        _hurt(board, "flesh", board.in_force["damage"], turn)
    elif outcome == "win" and _damage(board, enemy, "flesh", board.in_force["damage"], turn) == "dead":
        enemy.remove()


def _spend(board: Board, held: Row, dc: Number, turn: Turn) -> None:
    if not held["count"]:
        raise RollerError("You hold no FAVOR with this Company. Tap CONNECTIONS for a plain check.")
    connections = board.character["connections"]
    calls = [
        board.call("favor", connections=connections, favors=favors, dc=dc)
        for favors in range(1, min(held["count"], _MOST_OFFERED) + 1)
    ]
    call = calls[0]
    if connections:  # at 0 nothing is rolled, so nothing is spent
        if len(calls) > 1:
            options = [Option(f"Spend {counted(each.values['favors'], 'FAVOR')}", each.prospects) for each in calls]
            call = calls[turn.ask("How many do you spend?", *options)]
        held["count"] -= call.values["favors"]
    _check("connections", call, turn)


def _stat_fields(*names: str) -> dict[str, Input]:
    return {
        key: field_like(GAME, "damage", part, label=label)
        for name in names
        for key, part, label in ((name.lower(), "current", name), (f"{name.lower()}_max", "maximum", f"{name} max"))
    }


SHEET = Sheet(
    GAME,
    groups=[
        Group("stats", "Stats", _stat_fields(*STATS)),
        Group(
            "state",
            "Combat dice and condition",
            {
                "sides": field_like(GAME, "attack", "sides", label="Combat dice"),
                "dead": Flag("Dead", default=False),
                "broken": Flag("Broken down", default=False),
            },
        ),
        Group(
            "enemies",
            "Enemies",
            {
                "name": Words("Enemy"),
                **_stat_fields("FLESH"),
                "violence": field_like(GAME, "attack", "violence", label="VIOLENCE", presets={}),
                "sides": field_like(GAME, "attack", "sides", label="Dice"),
            },
            item="enemy",
        ),
        Group(
            "favors",
            "FAVOR",
            {"company": Words("Company"), "count": field_like(GAME, "favor", "favors", label="Held")},
            item="Company",
        ),
    ],
    sample={
        "name": "Odile Marsh",
        "flesh": 4,
        "flesh_max": 4,
        "violence": 4,
        "violence_max": 4,
        "charm": 2,
        "charm_max": 2,
        "favors/1/company": "STERILE",
        "favors/1/count": 1,
        "enemies/1/name": "Alley thug",
        "enemies/1/flesh": 2,
        "enemies/1/flesh_max": 2,
    },
    lay_out=_lay_out,
)
