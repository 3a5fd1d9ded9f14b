"""What the player is told about an action before it is used: its cost, its numbers, and what it is likely to do."""

from collections.abc import Sequence
from dataclasses import replace

from duelkit.engine.base.numbers import round_nearest
from duelkit.engine.base.requests import Option
from duelkit.engine.compiler.names import WAIT
from duelkit.engine.definitions.content import Action
from duelkit.engine.effects.effect import walk_effects
from duelkit.engine.mechanics.legality import is_unusable
from duelkit.engine.mechanics.state import Fighter
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.forecast import Impact, forecast
from duelkit.engine.play.observation import Observation, known_battle_of
from duelkit.packs import Pack
from duelkit.packs.assets.pictures import find_picture
from duelkit.support.language import tr
from duelkit.ui.narration.board import Board

# What can be said without a battle


def cost_text(pack: Pack, action: Action) -> str:
    """Return what an action costs, such as "2 mana, 1 ring". It is empty for a free action."""
    return ", ".join(pack.rules.pools[pool_id].format_amount(amount) for pool_id, amount in action.cost.items())


def action_facts(pack: Pack, action: Action) -> list[str]:
    """Return an action's type, the pack's own words for it and its power, such as ["Fire", "Special", "Power 40"]."""
    facts = []
    if action.type:
        facts.append(pack.rules.book.types[action.type].name)
    custom_fields = action.model_extra or {}
    facts.extend(tr(value.title()) for value in custom_fields.values() if isinstance(value, str))
    if isinstance(action.power, int | float) and action.power:  # a formula has no one value to show
        facts.append(tr("Power {power}", power=f"{action.power:g}"))
    return facts


def action_color(pack: Pack, action: Action) -> str:
    """Return the colour of an action's type, or nothing if it has no type."""
    return pack.rules.book.types[action.type].color if action.type else ""


def card_art(pack: Pack, card_id: str) -> str:
    """Return the name of a card's picture, if it has one. An upgrade can borrow that of the card that it came from."""
    if find_picture(pack.source, card_id):
        return card_id
    for base_id, base in pack.actions.items():
        if base.upgrade == card_id and find_picture(pack.source, base_id):
            return base_id
    return ""


# The player's own options


def preview_option(battle: Battle, board: Board, actor: int, option: Option, *, with_hints: bool) -> list[str]:
    """Return what to expect of an option, such as ["90% to hit", "Strong x2", "about 24 damage"].

    Without hints, only its odds are given. `battle` should hold no more than the player knows.
    """
    rule = board.pack.rules.actions[option.action]
    action = rule.definition
    if action.power is None and action.accuracy is None:
        return _preview_catch(battle, actor, action, option)
    if option.target is None and not rule.selector.is_fixed:
        return []  # the odds differ from one target to the next

    expected = forecast(battle, actor, option)
    facts = [tr("{chance} to hit", chance=f"{expected.hit_chance:.0%}")]
    if not with_hints or expected.effectiveness is None or option.target is None:
        return facts
    if expected.effectiveness != 1:
        facts.append(_effectiveness_text(expected.effectiveness))
    if result := _result_text(board, action, option.target, expected.changes):
        facts.append(result)
    return facts


def _preview_catch(battle: Battle, actor: int, action: Action, option: Option) -> list[str]:
    """Return the odds of catching the target, if that is what the action does."""
    if not any(effect.verb == "capture" for effect in walk_effects(action.effects)):
        return []
    chance = forecast(battle, actor, option).catch_chance
    return [tr("{chance} to catch", chance=f"{chance:.0%}")]


def _effectiveness_text(multiplier: float) -> str:
    if round(multiplier * 100) == 0:
        return tr("No effect")
    word = tr("Strong") if multiplier > 1 else tr("Weak")
    return f"{word} x{multiplier:g}"


def _result_text(board: Board, action: Action, target: int, impacts: Sequence[Impact]) -> str:
    """Say how much damage the target would take, or else what would happen instead. It may be empty."""
    hits = [impact for impact in impacts if impact.fighter == target and impact.damage > 0]
    if hits:
        return tr("about {damage} damage", damage=_typical_damage(action, hits))
    if not impacts or any(impact.absorbed for impact in impacts):
        return ""
    # The blow goes to somebody else, or it heals its target.
    likeliest = _likeliest(impacts)
    is_on_board = likeliest.fighter < len(board.fighters)
    name = board.full_name(likeliest.fighter) if is_on_board else tr("A newcomer")
    if likeliest.damage > 0:
        return tr("{name} takes about {damage}", name=name, damage=round_nearest(likeliest.damage))
    if likeliest.fighter == target and (likeliest.damage or likeliest.healing):
        return tr("Heals {name}", name=name)
    return ""


def _likeliest(impacts: Sequence[Impact]) -> Impact:
    return max(impacts, key=lambda impact: impact.odds)


def _typical_damage(action: Action, hits: Sequence[Impact]) -> int:
    """Return the damage to expect if the action lands, from the ways in which it can hit one target.

    For one strike that is the likeliest amount. For several it is the mean, as the likeliest would jump about with
    small changes in the odds.
    """
    if action.times == 1:
        return round_nearest(_likeliest(hits).damage)
    total_odds = sum(hit.odds for hit in hits)
    return round_nearest(sum(hit.odds * hit.damage for hit in hits) / total_odds)


# Announced moves


def threat_texts(observation: Observation) -> dict[int, str]:
    """Return what each announced move would do, by the index of the fighter who announced it.

    That is its damage to one victim before any shield, such as "12" or "4x3"; or "stopped" if it cannot be used any
    more. A move that does no damage is left out.
    """
    battle = known_battle_of(observation)
    texts = {}
    for fighter in battle.fighters:
        if fighter.plan is None or not fighter.standing or not battle.roster.telegraphs[fighter.side]:
            continue
        if text := _threat_text(battle, fighter, fighter.plan):
            texts[fighter.index] = text
    return texts


def _threat_text(battle: Battle, attacker: Fighter, plan: Option) -> str:
    """Return the damage to expect of one announced move, or nothing if it does none."""
    rule = battle.rules.actions[plan.action]
    if plan.action != WAIT and is_unusable(battle, attacker, rule):
        return tr("stopped")
    hits = _unshielded_hits_on_first_victim(battle, attacker, plan)
    if not hits:
        return ""
    action = rule.definition
    strikes = action.times
    if strikes == 1:
        return str(_typical_damage(action, hits))
    damage = _damage_if_every_strike_lands(action, hits)
    if isinstance(strikes, int) and strikes > 1 and damage % strikes == 0:
        return f"{damage // strikes}x{strikes}"
    return str(damage)


def _unshielded_hits_on_first_victim(battle: Battle, attacker: Fighter, plan: Option) -> list[Impact]:
    """Return the ways in which a move can hurt the first opponent that it reaches, as if that one had no shield."""
    hits = []
    for impact in forecast(battle, attacker.index, plan).changes:
        damage = impact.damage + impact.absorbed
        if damage > 0 and battle.fighters[impact.fighter].side != attacker.side:
            hits.append(replace(impact, damage=damage))
    return [hit for hit in hits if hit.fighter == hits[0].fighter]


def _damage_if_every_strike_lands(action: Action, hits: Sequence[Impact]) -> int:
    """Estimate the damage of an action with several strikes, erring high, since a threat must not be understated.

    If strikes can miss, the weakest outcome is one plain strike, and the answer is that times their number. If no
    outcome matches that product, then the weakest was not one strike, and the typical damage is used instead.
    """
    estimate: float = _typical_damage(action, hits)
    strikes = action.times if isinstance(action.times, int) else 0  # a formula's count is not known
    all_plain_strikes = strikes * min(hit.damage for hit in hits)
    if any(round_nearest(hit.damage) == round_nearest(all_plain_strikes) for hit in hits):
        estimate = all_plain_strikes
    return round_nearest(max(estimate, _likeliest(hits).damage))
