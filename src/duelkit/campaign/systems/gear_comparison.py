"""Trials on the real rules: how a character fares against a foe."""

from duelkit.campaign.matchups import Blow, Matchup
from duelkit.campaign.state.character import Character, line_up
from duelkit.campaign.state.party import Party
from duelkit.engine.base.numbers import total
from duelkit.engine.base.requests import Option
from duelkit.engine.definitions.content import Trait
from duelkit.engine.definitions.scenarios import Member
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.forecast import forecast


def _best_blow(battle: Battle, attacker: int) -> Blow:
    victim, blows = battle.fighters[1 - attacker], [Blow()]
    for action in battle.fighters[attacker].derived.actions:
        is_free = not (action.cost or action.definition.cooldown)
        if action.finder.hostile and is_free and action.definition.power is not None:
            seen = forecast(battle, attacker, Option(action.id, victim.index if action.finder.chosen else None))
            average = total(change.odds * change.damage for change in seen.changes if change.fighter == victim.index)
            blows.append(Blow(seen.hit_chance, average, average / victim.max_hp))
    return max(blows, key=lambda blow: blow.average)


def matchup(character: Character, foe: Member, gear: tuple[Trait, ...] | None = None) -> Matchup:
    """Each one's best free attack on the other, with the character in its own gear or in `gear`."""
    world = character.world
    worn = tuple(trait.id for trait in (character.gear if gear is None else gear))
    actions = tuple(action.id for action in character.actions)
    key = (character.unit.id, character.level, worn, actions, character.traits, foe)
    if (known := world.matchups.get(key)) is None:
        us = Member(unit=character.unit.id, level=character.level, gear=worn, actions=actions, traits=character.traits)
        battle = line_up(world, [us], [foe.model_copy(update={"partners": (), "hp": None})])
        known = world.matchups.put(key, Matchup(_best_blow(battle, 0), _best_blow(battle, 1)))
    return known


def wearing(character: Character, piece: Trait) -> tuple[Trait, ...]:
    return (*(trait for trait in character.gear if trait.slot != piece.slot), piece)


def can_hit(party: Party, foe: Member, spare: list[Trait], percent: float) -> bool:
    """Whether some member does that often, with at most one change of gear."""
    outfits = ((member, gear) for member in party.team for gear in (None, *(wearing(member, p) for p in spare)))
    return any(100 * matchup(member, foe, gear).ours.hit_chance >= percent for member, gear in outfits)
