from fractions import Fraction

import pytest

from roller.mechanics.tabletop import NeedsAnswerError
from tests.declared.sheets import RULES, WANDERER, Player
from tests.helpers import refusal


def changed(*pairs):
    block = WANDERER
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in block
        block = block.replace(old, new)
    return block


def with_move(move, *pairs):
    return changed("  Recover:\n", f"  Recover:\n    {move}\n", *pairs)


def with_fields(*fields, move="Idle: action"):
    return with_move(move, "  Kit:\n", "  Kit:\n" + "".join(f"    {field}\n" for field in fields))


def test_the_sample_has_its_own_values_and_defaults_for_the_rest():
    player = Player(WANDERER)
    assert [player[name] for name in ("name", "edge", "iron", "guard", "health")] == ["Ash", 3, 2, 13, 5]
    assert [row["name"] for row in player.character.rows("gear")] == ["Rope", "Lantern"]
    assert "guard" not in player.character.stored


def test_a_tile_has_the_odds_of_its_rule_with_the_characters_inputs():
    rule, values = Player(WANDERER, {"shaken": True}).tile("Edge", adds="1").odds
    assert values == {"stat": 2, "adds": 1}
    assert rule.odds(values).table["Miss"].keys() == set(range(4, 10))
    assert Fraction(sum(rule.odds(values).table["Miss"].values()), rule.odds(values).ways) == Fraction(139, 600)


def test_inputs_that_a_move_leaves_open_are_its_panels_controls():
    assert [(panel.title, [*panel.settings]) for panel in Player(WANDERER).board().panels] == [
        ("Act", ["adds"]),
        ("Recover", []),
    ]


def test_a_control_keeps_apart_from_a_field_of_the_same_name():
    assert "adds" not in Player(with_fields("adds: 0-3")).board().panels[0].settings


def test_after_follows_the_outcome():
    player = Player(WANDERER)
    player.tap("Strike", [6, 1, 2])
    assert player["health"] == 5
    assert player.tap("Strike", [1, 9, 10])[-1] == "Health 5 → 4"


def test_after_takes_a_label_without_its_markdown_and_a_label_from_also():
    player = Player(changed("Miss: {health: health - 1}", "strong hit: {edge: edge + 1}\n        Match: {shaken: yes}"))
    player.tap("Strike", [6, 2, 2])
    assert (player["edge"], player["shaken"], player.board().alerts) == (4, True, ["Shaken"])


def test_a_change_throws_dice_and_stays_in_range():
    player = Player(WANDERER, {"health": 3, "shaken": True})
    assert player.tap("Rest", [4])[-2:] == ["Health 3 → 5", "Shaken yes → no"]
    assert player.tap("Rest", [1])[-1] == "Health can go no higher than 5"


def test_changes_use_the_rules_steps_pools_and_inputs_in_the_order_written():
    move = "Try: {rule: action, set: {health: lowest(challenge) - adds, edge: health + beaten}}"
    player = Player(with_move(move))
    player.tap("Try", [1, 3, 9], adds="2")
    assert (player["health"], player["edge"]) == (1, 2)


def test_each_row_has_a_tile_and_may_be_changed_by_it():
    block = changed("inputs: {stat: harm}}", "inputs: {stat: harm + edge}, after: {Miss: {harm: harm - 1}}}")
    player = Player(block, {"edge": 1, "weapons/1/name": "Axe", "weapons/1/harm": 3, "weapons/2/name": "Pin"})
    assert [player.tile(f"Attack: {name}").detail for name in ("Axe", "Pin")] == ["4", "2"]
    player.tap("Attack: Axe", [1, 10, 9])
    assert (player["weapons/1/harm"], player["weapons/2/harm"]) == (2, 1)


def test_a_move_for_a_heading_has_a_tile_for_each_number():
    player = Player(with_move("Train: {for: Stats, rule: action, inputs: {stat: each}}"))
    assert [player.tile(f"Train: {name}").detail for name in ("Edge", "Iron", "Guard 13")] == ["3", "2", "5"]
    assert "Stat comes to 13, and the nearest that this rule takes is 5" in player.tap("Train: Guard 13", [1, 1, 1])


def test_a_yes_or_no_that_costs_something_is_used_up_by_the_move():
    player = Player(with_move("Dash: {rule: dash, set: {health: health - strain}}"))
    player.tap("Dash", [3], strain="yes", downhill="yes")
    assert (player.turn.resets, player.turn.effects) == (["strain"], ["Health 5 → 4"])


def test_a_move_is_barred_until_it_has_what_it_needs():
    block = changed("Rest: {", "Rest: {needs: health < 5 or shaken, ")
    assert Player(block).tile("Rest").barred == "You cannot do this while Health is 5 and Shaken is no."
    assert not Player(block, {"health": 2}).tile("Rest").barred


def test_a_worked_out_yes_or_no_is_a_condition():
    block = with_fields("down: {is: health = 0}")
    assert (Player(block).board().alerts, Player(block, {"health": 0}).board().alerts) == ([], ["Down"])


def test_a_track_follows_its_formula_and_keeps_what_was_stored():
    block = changed("{track: 5, default: 5}", "{track: toughness, default: toughness}\n    toughness: {is: 3 + edge}")
    player = Player(block)
    assert (player["health"], player.sheet.character("b2", {})["health"]) == (6, 4)
    player.character["edge"] = 0
    assert (player["health"], player.character.stored["health"]) == (3, 6)


def test_choices_reach_a_rule_by_name_or_by_number_and_a_question_is_asked():
    move = "Swing: {rule: swing, inputs: {die: 2 + 2 * iron, stance: mood}, set: {health: health - pushed, mood: wary}}"
    player = Player(with_fields("mood: {choices: [Wary, Wild], default: Wild}", move=move))
    assert player.tile("Swing").odds.values == {"die": "d6", "stance": "Wild"}
    with pytest.raises(NeedsAnswerError):
        player.tap("Swing")
    player.tap("Swing", [6], [0])
    assert (player["health"], player["mood"]) == (4, "Wary")


def test_a_choice_between_fields_is_worth_the_chosen_one():
    block = changed(
        "rows: {harm:", "rows: {uses: {choices: [edge, iron]}, harm:", "{stat: harm}", "{stat: uses + harm}"
    )
    player = Player(block, {"weapons/1/name": "Bow", "weapons/2/name": "Axe", "weapons/2/uses": "iron"})
    assert [player.tile(f"Attack: {name}").detail for name in ("Bow", "Axe")] == ["4", "3"]


def test_a_move_may_roll_another_games_rule():
    rule, values = Player(with_move("Test: {rule: elder-days.check, inputs: {bonus: edge}}")).tile("Test").odds
    assert (rule.id, values["bonus"]) == ("elder-days.check", 3)


def test_a_formula_that_fails_for_one_character_bars_only_its_own_tile():
    player = Player(changed("stat: iron}", "stat: 4 / iron}"), {"iron": 0})
    assert "divisor" in player.tile("Strike").barred
    assert not player.tile("Edge").barred


def test_an_earlier_name_carries_its_value_over():
    block = changed("weapons: {rows: {harm: {", "weapons: {was: arms, rows: {harm: {was: hurt, ")
    character = Player(block).sheet.character("b2", {"might": 4, "arms/1/name": "Axe", "arms/1/hurt": 3})
    assert (character["iron"], character["weapons/1/harm"]) == (4, 3)


def test_a_long_chain_of_worked_fields_is_worked_out_once():
    links = (f"link_{number}: {{is: (link_{number - 1} + link_{number - 1}) / 2 + 1}}" for number in range(1, 100))
    assert Player(with_fields("link_0: 1", *links))["link_99"] == 100


def test_after_names_outcomes_as_wins_does(monkeypatch):
    monkeypatch.setitem(RULES, "toss", "roll: d3\noutcomes: {1: Miss. The foe strikes back, 2: Graze, 3: Hit}")
    block = with_move('Toss: {rule: toss, after: {"miss, Graze": {health: health - 1}, Miss: {shaken: yes}}}')
    for face, expected in ((1, [4, True]), (2, [4, False]), (3, [5, False])):
        player = Player(block)
        player.tap("Toss", [face])
        assert [player["health"], player["shaken"]] == expected


def test_a_tile_takes_a_stats_place_only_if_it_shows_that_stat():
    assert not Player(WANDERER).tile("Edge").shows
    assert [*Player(changed("edge - shaken", "edge")).tile("Edge").shows] == ["edge"]


WORDS = """
sheet: Hunter
fields:
  Self:
    calling: {choices: [Scout, Old hand]}
    bonus: {is: 2 * (calling = "old HAND")}
    tally: {min: 0, max: 9, default: 0}
    kit: {rows: {kind: {choices: [Blade, Bow]}, sharp: {is: kind = "Blade"}, tally: {min: 0, max: 9, default: 3}}}
    blades: {is: sum(kit.sharp)}
moves:
  Act:
    Swing: {rule: swing, set: {tally: tally + bonus + (stance = "Wild") + blades}}
    Hone: {at: kit, needs: target.kind != "Bow", set: {target.tally: target.tally + max(kit.tally) - tally}}
    Notch: {for: kit, needs: kind = "Bow", set: {tally: tally + 1}}
sample: {calling: Old hand, kit: {Knife: {}, Sling: {kind: Bow, tally: 5}}}
"""


def test_a_choice_is_compared_with_a_word_on_the_sheet_in_a_row_and_in_the_rule():
    player = Player(WORDS)
    player.tap("Swing", [1], [1], stance="Wild")
    assert player["tally"] == 4
    assert player.tile("Notch: Knife").barred == "You cannot do this while Kind is Blade."
    player.tap("Notch: Sling")
    assert (player["kit/2/tally"], player["tally"]) == (6, 4)
    assert [each.target.key for each in player.board().targets(player.tile("Hone"))] == ["kit/1"]
    assert "Old hand" in str(refusal(Player, WORDS.replace("old HAND", "Cook")))


BRAWLER = """\
sheet: Brawler
fields:
  Stats:
    health: {track: 5, default: 3}
    tired: {min: 0, max: 20, default: 0}
    temper: {choices: [Calm, Angry], default: Angry}
    fury: {is: 2 * (temper = "angry")}
    pack: {rows: {kind: {choices: [Food, Tool]}, meals: {is: kind = "Food"}}}
moves:
  Act:
    Brawl:
      rule: brawl
      inputs: {hp: health, mood: temper}
      set: {health: you, tired: rounds + 10 * (mood = "Angry") + fury}
    Gamble: {rule: gamble, set: {tired: try = "Miss"}}
    Meditate: {needs: temper != "Angry", set: {tired: 0}}
"""


def test_a_move_plays_a_contest_and_uses_its_last_tallies_and_words():
    player = Player(BRAWLER)
    assert "Round 2: Foe 2 → 1" in player.tap("Brawl", [1, 6, 3, 4])
    assert (player["health"], player["tired"]) == (2, 16)
    player.tap("Gamble", [1, 9, 9])
    assert player["tired"] == 1
    assert player.tile("Meditate").barred == "You cannot do this while Temper is Angry."
    assert 'It can be "Calm" or "Angry"' in str(refusal(Player, BRAWLER.replace('!= "Angry"', '!= "Cross"')))
