"""Plays a sheet that is written as a block, with no page around it."""

import json

from roller.declared.games import WrittenRules, game_of
from roller.declared.yaml.reader import read_block
from roller.mechanics.faces import FaceSource
from roller.mechanics.tabletop import Tabletop
from roller.play.board import Board, Turn
from tests.helpers import GAMES, sheet_for

RULES = {
    "action": """
inputs:
  stat: {min: 0, max: 5, default: 2}
  adds: {min: 0, max: 3}
steps:
  action: min(d6 + stat + adds, 10)
  challenge: 2d10
  beaten: count(challenge < action)
value: action
outcomes:
  beaten = 2: "**Strong hit**"
  beaten = 1: Weak hit
  otherwise: Miss
also:
  matches(challenge) = 2: Match
wins: [Strong hit, Weak hit]
""",
    "brawl": """
inputs:
  hp: {min: 1, max: 9, default: 3}
  mood: {choices: [Calm, Angry]}
start: {you: hp, foe: 2}
steps: {blow: d6}
next: {foe: foe - (blow > 3), you: you - (blow < 3)}
until: you = 0 or foe = 0
outcomes: {foe = 0: Won, otherwise: Lost}
wins: Won
""",
    "gamble": "steps:\n  try: {rule: action}",
    "dash": "inputs: {strain: no, downhill: no}\nroll: d6 + strain + downhill",
    "swing": """
inputs:
  die: {choices: [d4, d6, d8]}
  stance: {choices: {Wary: 0, Wild: 2}}
steps:
  pushed: ask("Push?")
  blow: d(die) + stance + pushed
""",
}

WANDERER = """\
sheet: Wanderer
fields:
  Stats:
    edge: {min: 0, max: 4, default: 1}
    iron: {min: 0, max: 4, default: 2, was: might}
    guard: {is: 10 + edge}
  Condition:
    health: {track: 5, default: 5}
    shaken: {default: no}
  Kit:
    calling: text
    gear: list
    weapons: {rows: {harm: {min: 1, max: 3, default: 1}}}
moves:
  Act:
    Edge: {rule: action, inputs: {stat: edge - shaken}}
    Strike:
      rule: action
      inputs: {stat: iron}
      after:
        Miss: {health: health - 1}
    Attack: {for: weapons, rule: action, inputs: {stat: harm}}
  Recover:
    Rest: {set: {health: health + d4, shaken: 0}}
sample: {name: Ash, edge: 3, gear: [Rope, Lantern]}
"""


def sheet_from(block):
    return sheet_for(_game(), read_block(block))


def _game():
    return game_of("Wilds", WrittenRules("wilds", {name: read_block(text) for name, text in RULES.items()}, GAMES))


class Player:
    """Holds the sample, changed by `fields`. The sheet has been through JSON, as it is for a browser."""

    def __init__(self, block, fields=None):
        sheet_from(block)
        self.sheet = sheet_for(_game(), json.loads(json.dumps(read_block(block))))
        self.character = self.sheet.character("a1", {**self.sheet.sample, **(fields or {})})

    def __getitem__(self, path):
        return self.character[path]

    def board(self, **settings):
        return Board(self.sheet, self.character, settings, {})

    def tile(self, label, **settings):
        [tile] = (tile for tile in self.board(**settings).moves.values() if tile.label == label)
        return tile

    def tap(self, label, faces=(), answers=(), **settings):
        """Gives the lines of the explanation."""
        self.turn = turn = Turn(Tabletop(FaceSource(list(faces)), answers))
        self.tile(label, **settings).move(turn)
        turn.table.faces.check_all_used()
        return turn.table.steps
