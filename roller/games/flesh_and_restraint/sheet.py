"""The Flesh & Restraint sheet: eight stats that take damage, FAVOR, and the enemies on the table."""

from functools import partial

from roller.authoring import (
    CHARACTERS,
    Aimed,
    Board,
    Call,
    Capped,
    Character,
    Choice,
    Flag,
    Group,
    Input,
    Number,
    Numeric,
    Option,
    RollerError,
    Row,
    Sheet,
    Track,
    Turn,
    Words,
    Worked,
    counted,
    field_like,
)
from roller.games.flesh_and_restraint.rules import GAME, STATS, is_wounded

_HEALTH = ("flesh", "restraint")
_MOST_OFFERED = 5  # choices of how many FAVORs to spend


def _lay_out(board: Board, character: Character) -> None:
    board.alerts += _conditions(character)
    if character["dead"]:
        board.barred = f"{character.name} is dead. Undo the last hit, or untick Dead under Condition."
    board.panel("Checks", rule="check", edits="stats")
    dc = board.borrow("check", "dc")
    for name in STATS:
        stat = name.lower()
        call = board.call("check", stat=character[stat], dc=dc)
        now, most = character[stat], character.limit(stat)
        detail = str(now) if now == most else f"{now}/{most}"
        shows = () if stat in _HEALTH else (stat, f"{stat}_max")
        board.tile(stat, name, detail, f"{name} check", odds=call, move=partial(_check, stat, call), shows=shows)

    _lay_out_attack(board, character)
    _lay_out_damage(board)

    board.panel("Spend FAVOR", rule="favor", edits="favors")
    for held in character.rows("favors"):
        name = f"FAVOR ({held['company'] or 'a Company'})"
        call = board.call("favor", connections=character["connections"], favors=min(held["count"], 1), dc=dc)
        board.tile(
            held.key,
            name,
            f"{held['count']} held",
            name,
            odds=call,
            move=partial(_spend, board, held, dc),
            barred="" if held["count"] else "You hold no FAVOR with this Company. Tap CONNECTIONS for a plain check.",
        )

    board.barred = ""  # the players vote, whatever has become of their characters
    board.panel("Free actions", rule="vote")
    vote = board.call("vote", players=board.borrow("vote", "players"), votes=board.borrow("vote", "votes"))
    board.tile("vote", "Count the vote", "", "Vote on a free action", move=lambda turn: turn.run(vote))


def _lay_out_attack(board: Board, character: Character) -> None:
    def against(enemy: Row) -> Aimed:
        name = enemy["name"] or "Enemy"
        call = _attack_call(board, character, enemy)
        barred = "" if enemy["flesh"] else f"{name} is dead. To bring it back, raise its FLESH."
        return Aimed(
            f"Attack on {name}",
            partial(_attack, board, character, enemy, call),
            call,
            str(character["violence"]),
            barred,
        )

    board.panel("Attack", rule="attack")
    board.aimed("attack", "Attack", "enemies", against)


def _lay_out_enemies(board: Board, scene: Character) -> None:
    """Give each enemy the same opposed roll that a character attacks with. Its verdict is the character's."""

    def against(enemy: Row, character: Character) -> Aimed:
        play = partial(_attack, board, character, enemy, _attack_call(board, character, enemy))
        barred = f"{character.name} is dead." if character["dead"] else ""
        return Aimed(
            f"{character.name} against {enemy['name'] or 'an enemy'}", play, None, str(enemy["violence"]), barred
        )

    board.panel("Enemies", rule="attack")
    for enemy in scene.rows("enemies"):
        if not enemy.is_out:
            board.aimed(f"attack/{enemy.key}", "Attack", CHARACTERS, partial(against, enemy), row=enemy.key)


def _attack_call(board: Board, character: Character, enemy: Row) -> Call:
    yours = {"violence": character["violence"], "sides": character["sides"], "wounded": _wounded(character)}
    theirs = {"enemy_violence": enemy["violence"], "enemy_sides": enemy["sides"], "enemy_wounded": _wounded(enemy)}
    return board.call("attack", **yours, **theirs)


def _lay_out_damage(board: Board) -> None:
    board.panel("Damage and healing", rule="damage")
    amount = board.borrow("damage", "amount", label="Damage or healing")
    names = {name.lower(): name for name in STATS}
    stat = board.setting("stat", Choice("Stat", names, default="flesh"))
    detail = f"{amount} {names[stat]}"
    board.tile(
        "hurt",
        "Take damage",
        detail,
        f"{names[stat]} damage",
        move=partial(_hurt, board, board.character, stat, amount),
    )
    board.tile("heal", "Heal", detail, f"{names[stat]} healing", move=partial(_heal, board.character, stat, amount))
    for each, name in names.items():
        hurt = partial(_hurt, board, board.character, each, amount)
        board.follow_up(f"damage/{each}", f"Take {amount} {name} damage", f"{name} damage", hurt)


def _wounded(creature: Character | Row) -> bool:
    return is_wounded(creature["flesh"], creature.limit("flesh"))


def _conditions(character: Character) -> list[str]:
    if character["dead"]:
        return ["Dead"]
    conditions = ["Broken down"] if character["broken"] else []
    if _wounded(character):
        conditions.append("Wounded")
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
        maximum=creature.limit(stat),
        amount=amount,
    )
    condition, left = turn.run(call)
    creature.put(stat, left)
    if (before := call.values["current"]) != creature[stat]:
        turn.effects.append(f"{creature['name'] or 'Unnamed'}: {stat.upper()} {before} → {creature[stat]}")
    return condition


def _hurt(board: Board, character: Character, stat: str, amount: int, turn: Turn) -> None:
    condition = _damage(board, character, stat, amount, turn)
    if condition == "dead":
        character["dead"] = True
        turn.news = f"{character.name} is dead"
    elif condition == "breakdown":
        character["broken"] = True
        turn.news = f"{character.name} breaks down"
    elif condition == "critical":
        turn.news = f"{character.name} is critical"


def _heal(character: Character, stat: str, amount: int, turn: Turn) -> None:
    before = character[stat]
    character.put(stat, before + amount)
    if character[stat] == before:
        raise RollerError(f"{stat.upper()} is already full." if amount else "The amount is 0. Raise it.")
    turn.table.say(f"{stat.upper()} {before} heals {character[stat] - before}: now {character[stat]}")


def _attack(board: Board, character: Character, enemy: Row, call: Call, turn: Turn) -> None:
    outcome = turn.run(call).outcome
    if outcome == "lose":
        _hurt(board, character, "flesh", board.in_force["damage"], turn)
    elif outcome == "win" and _damage(board, enemy, "flesh", board.in_force["damage"], turn) == "dead":
        turn.news = f"{enemy['name'] or 'The enemy'} is dead"


def _spend(board: Board, held: Row, dc: Number, turn: Turn) -> None:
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
        turn.effects.append(f"{counted(call.values['favors'], 'FAVOR')} spent")
    _check("connections", call, turn)


def _stat_fields(kind: type[Capped], *names: str) -> dict[str, Input]:
    fields: dict[str, Input] = {}
    for name in names:
        key = name.lower()
        most = field_like(GAME, "damage", "maximum", label=f"{name} max")
        assert isinstance(most, Numeric)
        fields |= {key: kind(name, most.low, most.high, default=most.default, limit=f"{key}_max"), f"{key}_max": most}
    return fields


SHEET = Sheet(
    GAME,
    groups=[
        Group("health", "Health", _stat_fields(Track, *(name for name in STATS if name.lower() in _HEALTH))),
        Group("stats", "Stats", _stat_fields(Capped, *(name for name in STATS if name.lower() not in _HEALTH))),
        Group(
            "state",
            "Condition and combat dice",
            {
                "dead": Flag("Dead", default=False),
                "broken": Flag("Broken down", default=False),
                "sides": field_like(GAME, "attack", "sides", label="Combat dice"),
            },
        ),
        Group(
            "enemies",
            "Enemies",
            {
                "name": Words("Enemy"),
                **_stat_fields(Track, "FLESH"),
                "violence": field_like(GAME, "attack", "violence", label="VIOLENCE", presets={}),
                "sides": field_like(GAME, "attack", "sides", label="Dice"),
                "wounded": Worked("Wounded", lambda enemy: enemy["flesh"] > 0 and _wounded(enemy), is_condition=True),
                "dead": Worked("Dead", lambda enemy: enemy["flesh"] == 0, is_condition=True),
            },
            item="enemy",
            scene=True,
            out=lambda enemy: enemy["flesh"] == 0,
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
    gm_moves=_lay_out_enemies,
)
