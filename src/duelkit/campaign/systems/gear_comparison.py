"""Measures how a character fares against a foe in a given set of gear, by forecasts on the real rules."""

from duelkit.campaign.matchups import AttackEstimate, Matchup
from duelkit.campaign.state.character import Character, unstarted_battle
from duelkit.campaign.state.party import Party
from duelkit.engine.base.cache import BoundedCache
from duelkit.engine.base.numbers import sum_in_order
from duelkit.engine.base.requests import Option
from duelkit.engine.compiler.action_rule import ActionRule
from duelkit.engine.definitions.content import Trait
from duelkit.engine.definitions.scenarios import Member
from duelkit.engine.mechanics.state import Fighter
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.forecast import forecast

_MAX_CACHED_MATCHUPS = 5_000


def matchup(character: Character, foe: Member, gear: tuple[Trait, ...] | None = None) -> Matchup:
    """Estimate each one's best free attack on the other, with the character in `gear` or else in its own."""
    world = character.world
    gear_ids = character.gear_ids if gear is None else tuple(piece.id for piece in gear)
    action_ids = character.action_ids
    key = (character.unit.id, character.level, gear_ids, action_ids, character.traits, foe)
    matchups: BoundedCache[Matchup] = world.cache("matchups", _MAX_CACHED_MATCHUPS)
    if (cached := matchups.get(key)) is not None:
        return cached

    member = Member(
        unit=character.unit.id, level=character.level, gear=gear_ids, actions=action_ids, traits=character.traits
    )
    lone_unhurt_foe = foe.model_copy(update={"partners": (), "hp": None})
    battle = unstarted_battle(world, [member], [lone_unhurt_foe])
    our_fighter = battle.fighters[0]
    their_fighter = battle.fighters[1]
    ours = _best_free_attack(battle, attacker=our_fighter, victim=their_fighter)
    theirs = _best_free_attack(battle, attacker=their_fighter, victim=our_fighter)
    return matchups.put(key, Matchup(ours, theirs))


def _best_free_attack(battle: Battle, *, attacker: Fighter, victim: Fighter) -> AttackEstimate:
    """Return the estimate for the attacker's most damaging attack on the victim, among those that cost nothing."""
    estimates = [AttackEstimate()]  # which is all that a fighter with no such attack can do
    for action in attacker.derived.actions:
        if not _is_free_attack(action):
            continue
        target = victim.index if action.selector.is_chosen else None
        prediction = forecast(battle, attacker.index, Option(action.id, target))
        changes = [change for change in prediction.changes if change.fighter == victim.index]
        average_damage = sum_in_order(change.odds * change.damage for change in changes)
        estimates.append(AttackEstimate(prediction.hit_chance, average_damage, average_damage / victim.max_hp))
    return max(estimates, key=lambda estimate: estimate.average_damage)


def _is_free_attack(action: ActionRule) -> bool:
    """Whether an action is an attack on a foe that has neither a cost nor a cooldown."""
    is_attack = action.selector.is_hostile and action.definition.power is not None
    return is_attack and not action.cost and not action.definition.cooldown


def gear_with(character: Character, piece: Trait) -> tuple[Trait, ...]:
    """Return the gear that a character would have if it put this piece on."""
    kept = [worn for worn in character.gear if worn.slot != piece.slot]
    return (*kept, piece)


def can_hit(party: Party, foe: Member, spare_gear: list[Trait], percent: float) -> bool:
    """Whether some member hits a foe at least this often, as it is or after putting on one piece of spare gear."""
    for member in party.team:
        outfits = [member.gear, *(gear_with(member, piece) for piece in spare_gear)]
        if any(100 * matchup(member, foe, outfit).ours.hit_chance >= percent for outfit in outfits):
            return True
    return False
