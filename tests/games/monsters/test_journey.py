"""Something Monsters' Journey: how it opens, its pairs of monsters, orders to Robin, and whole runs.

A move hits if a d20 rolls low enough, so 1 hits and 20 misses.
"""

from itertools import product
from typing import NamedTuple

import pytest
from playing import keenest_pick, menu_labels, pick, skip_to_question
from support import ROOT, act, cli, offered_actions, refusal_in_menu, stage_battle

import duelkit
from duelkit import make_agent
from duelkit.campaign.autoplay.decisions import choose_between_battles
from duelkit.campaign.autoplay.playthrough import play_through
from duelkit.campaign.run import Run
from duelkit.engine.base.dice import Dice
from duelkit.lab import calc
from duelkit.storage.meta_progress import load_meta_progress, update_meta_progress
from duelkit.ui.draw.compose import compose
from duelkit.ui.flows.game import game_for
from duelkit.ui.flows.saving import storage_name
from duelkit.ui.shell.commands import Point

PACK = duelkit.load("monsters")
WILD = [unit.id for unit in PACK.units.values() if "wild" in unit.tags]
STARTERS = {member.unit: member for member in PACK.world.campaign.party}
RIVALS = {"nans", "mimes", "chefs", "pirates", "coat"}
ORDERS = ("trick", "help")  # what you can ask Robin for
TOUGH_FOE = {"unit": "fiteme", "stats": {"hp": 900}}
# Fighters' indexes in a `journey_battle`
YOURS, ROBINS, FIRST_FOE, SECOND_FOE = range(4)
HARMLESS = 0.01  # as a factor on the rivals' damage
DEADLY = 100


class Moves(NamedTuple):
    """The ids of the three moves that every monster of the Journey has."""

    blow: str
    trick: str
    help: str


def moves_of(unit_id):
    """A monster's moves in the Journey, where a starter has its own versions of them."""
    return Moves(*(STARTERS.get(unit_id) or PACK.units[unit_id]).actions)


def ordered_move(unit_id, order):
    """The move that Robin uses with this monster when she is given one of the `ORDERS`."""
    return PACK.actions[getattr(moves_of(unit_id), order)]


def journey_battle(yours, robins, foes=("sumochi", "snailmail"), **settings):
    """A battle under the Journey's rules, in which your monster and Robin's each have 200 health."""

    def member(unit_id, **keys):
        if starter := STARTERS.get(unit_id):
            keys |= {"actions": starter.actions, "traits": starter.traits}
        return {"unit": unit_id, "hp": 200, **keys}

    team = [member(yours, vital=True), member(robins, seat=1)]
    own_side = {"team": team, "agents": ["human", "greedy"], "traits": ["tin_cans"]}
    return stage_battle(PACK, own_side, {"team": list(foes), "traits": ["ranked"]}, **settings)


def miss(battle, times=1):
    """Pass some turns with moves that fail."""
    for _ in range(times):
        fallible_move = next(move_id for move_id in offered_actions(battle) if PACK.actions[move_id].accuracy < 100)
        second_roll = {"hit_2": 20} if fallible_move == "peck_peck" else {}
        act(battle, fallible_move, hit=20, **second_roll)


def robins_choice(battle):
    """What the computer would do on Robin's turn."""
    assert battle.request.seat == 1
    return make_agent("greedy").choose(battle.observe(1))


def play_until(model, is_wanted):
    """Play keenly until a screen that asks something is the one wanted, and return those that came before it."""
    screens = []
    while True:
        screen = skip_to_question(model)
        if is_wanted(screen):
            return screens
        screens.append(screen)
        model.handle(Point(keenest_pick(screen.menu), pick=True))


def game_with_journey_open(pack, seed):
    """The game at its title screen, for a player who has won the first battle before."""
    update_meta_progress(storage_name(pack), lambda meta_progress: meta_progress.replace(opened=True))
    return game_for(pack, seed=seed)


def begin_run(pack, seed=0):
    """A new Journey, with no events."""
    return Run.begin(pack.world, seed, events=False, classes=pack.plugin)


@pytest.fixture
def pack_with_rival_damage(make_pack):
    """Loads the game with its rivals' damage multiplied, so that a run's outcome does not hang on the dice."""
    base = '[pack]\nformat = 1\nextends = "monsters"\n'
    return lambda factor: make_pack(f"[traits.ranked]\nmultiply = {{ damage_dealt = {factor} }}", base)


def test_a_first_win_opens_the_journey_and_start_stays_the_same_battle():
    model = game_for(PACK, seed=2)
    banners = []
    while "Victory!" not in banners:
        pick(model, "Ada", "Flyflyfly")
        assert menu_labels(model) == ["Start", "Start co-op", "Back"]
        pick(model, "Start")
        play_until(model, lambda screen: screen.banner)
        banners.append(skip_to_question(model).banner)
        pick(model, "Title screen")
    assert banners[0] == "Defeat"  # so a loss was seen to open nothing

    reopened = game_for(PACK, seed=1)
    pick(reopened, "Ada", "Flyflyfly")
    assert menu_labels(reopened) == ["Start", "Start co-op", "Journey", "Journey co-op", "Back"]
    pick(reopened, "Start")
    assert menu_labels(reopened) == ["Bug Bite", "Triple Loop", "Exo Polish", "Help", "Menu"]
    assert [fighter.max_hp for fighter in skip_to_question(reopened).board.fighters] == [200, 200, 240, 207]


def test_the_first_releases_replay_plays_out_the_same():
    assert cli("replay", ROOT / "tests/released/format_1/monsters.replay.json", "--verify").code == 0


def test_eight_more_monsters_each_have_three_moves_of_their_own_and_a_stop():
    assert len(WILD) == 8
    assert len(set().union(*(moves_of(unit_id) for unit_id in WILD))) == 24
    encounters = PACK.world.encounters
    assert sorted(encounters[stop].art for stop in encounters["lab"].next) == sorted(WILD)


@pytest.mark.parametrize("unit_id", STARTERS)
def test_the_starters_moves_keep_their_numbers(unit_id):
    for journey_id, original_id in zip(moves_of(unit_id), PACK.units[unit_id].actions, strict=True):
        for field in ("name", "type", "power", "accuracy"):
            assert getattr(PACK.actions[journey_id], field) == getattr(PACK.actions[original_id], field)


@pytest.mark.parametrize("unit_id", [*WILD, *STARTERS])
def test_the_first_rivals_weakest_hit_hurts_the_best_fed_monster_at_defense_four(unit_id):
    starters_bonus = 80 if unit_id in STARTERS else 0
    most_hp = PACK.units[unit_id].stats["hp"] + 3 * 40 + starters_bonus
    for foe_id in WILD:
        attacks = [move_id for move_id in moves_of(foe_id) if PACK.actions[move_id].power]
        for attack_id in attacks:
            result = calc(PACK, f"{foe_id}+ranked", attack_id, unit_id, {"target.hp": most_hp, "target.defense": 4})
            assert result["damage"]["min"] > 0, attack_id


def robins_damage_after_your_trick(yours, robins, trick_roll):
    """The damage of one blow by Robin's monster, straight after your monster's trick has hit or missed."""
    battle = journey_battle(yours, robins, [TOUGH_FOE])
    foe = battle.fighters[FIRST_FOE]
    act(battle, moves_of(yours).trick, hit=trick_roll)
    hp_before = foe.hp
    second_roll = {"hit_2": 20} if robins == "honkido" else {}  # it pecks twice, and the second is made to miss
    act(battle, moves_of(robins).blow, hit=1, **second_roll)
    return hp_before - foe.hp


@pytest.mark.parametrize(
    ("yours", "robins"),
    [
        ("snailmail", "flyflyfly"),
        ("flyflyfly", "clearic"),
        ("flyflyfly", "snailmail"),
        ("binvader", "mothball"),
        ("mothball", "sumochi"),
        ("sumochi", "honkido"),
        ("baarometer", "toastoad"),
        ("mothball", "baarometer"),
        ("binvader", "squidnap"),
        ("toastoad", "binvader"),
    ],
)
def test_one_monsters_trick_doubles_its_partners_blow(yours, robins):
    blow = PACK.actions[moves_of(robins).blow]
    plain_damage = blow.power * PACK.rules.book.chart[blow.type].get("fighting", 1)
    sticky_factor = 1.2 if "gives_sticky" in PACK.units[yours].tags else 1
    combo_damage = robins_damage_after_your_trick(yours, robins, trick_roll=1)
    assert combo_damage == pytest.approx(2 * plain_damage * sticky_factor)
    if yours != "snailmail":  # whose trick never misses
        assert robins_damage_after_your_trick(yours, robins, trick_roll=20) == plain_damage


@pytest.mark.parametrize("robins", [*STARTERS, *WILD])
@pytest.mark.parametrize("order", ORDERS)
def test_robin_obeys_even_when_she_could_finish_a_foe(robins, order):
    yours = "honkido" if robins == "clearic" else "clearic"
    battle = journey_battle(yours, robins, [{"unit": "liapurr", "hp": 1}, "fiteme"])
    move = ordered_move(robins, order)
    assert move.name in PACK.actions[f"{robins}_{order}"].description
    act(battle, "get_that_one", FIRST_FOE)
    act(battle, f"{robins}_{order}")
    assert battle.request.actor == YOURS  # an order takes no turn
    assert len(offered_actions(battle)) == 4  # your three moves and pointing, but no second order
    miss(battle)
    assert robins_choice(battle).action == move.id


@pytest.mark.parametrize(
    ("foes_pointed_at", "target"), [([], FIRST_FOE), ([SECOND_FOE], SECOND_FOE), ([SECOND_FOE, FIRST_FOE], FIRST_FOE)]
)
def test_robin_aims_where_you_point_until_you_point_elsewhere(foes_pointed_at, target):
    battle = journey_battle("clearic", "binvader", ["toastoad", "flyflyfly"])
    for foe in foes_pointed_at:
        act(battle, "get_that_one", foe)
    miss(battle)
    assert robins_choice(battle).target == target


ORDERS_WITH_COOLDOWNS = [
    (unit_id, order) for unit_id, order in product(WILD, ORDERS) if ordered_move(unit_id, order).cooldown
]


@pytest.mark.parametrize(("robins", "order"), ORDERS_WITH_COOLDOWNS)
def test_you_cannot_ask_for_a_move_that_is_cooling_down(robins, order):
    battle = journey_battle("clearic", robins, [TOUGH_FOE])
    move = ordered_move(robins, order)
    miss(battle)
    act(battle, move.id, hit=20)
    for rounds_waited in range(move.cooldown + 1):
        is_ready = rounds_waited == move.cooldown
        miss(battle)  # the foe's turn
        assert (f"{robins}_{order}" in offered_actions(battle)) == is_ready
        miss(battle)  # yours
        assert (move.id in offered_actions(battle)) == is_ready
        battle.dice = Dice(1)
        battle.choose(battle.request.options[0])  # Robin's


def test_the_mimes_allow_no_orders():
    battle = journey_battle("clearic", "flyflyfly", field=["no_talking"])
    assert offered_actions(battle) == list(moves_of("clearic"))
    assert refusal_in_menu(battle, "flyflyfly_trick")


def test_woolly_fog_covers_both_until_the_rivals_have_moved():
    full_damage = 40 * 0.8 * 2
    battle = journey_battle("baarometer", "toastoad", ["liapurr"])
    act(battle, "woolly_fog", hit=1)
    miss(battle)
    act(battle, "sucker_scratch", ROBINS, hit=1)
    assert battle.fighters[ROBINS].hp == 200 - full_damage / 2
    miss(battle, times=2)
    act(battle, "sucker_scratch", ROBINS, hit=1)
    assert battle.fighters[ROBINS].hp == 200 - full_damage / 2 - full_damage


def test_rivals_get_cross_from_round_six():
    battle = journey_battle("sumochi", "honkido", ["liapurr"])
    damage_by_round = []
    for _ in range(7):
        miss(battle, times=2)
        victim = battle.fighters[battle.round % 2]  # each in turn, so that neither faints
        hp_before = victim.hp
        act(battle, "sucker_scratch", victim.index, hit=1)
        damage_by_round.append(hp_before - victim.hp)
    assert damage_by_round == pytest.approx([32] * 5 + [32 * 4 / 3, 32 * 5 / 3])


def test_a_won_journey_beats_five_pairs_and_then_the_champions(pack_with_rival_damage):
    run = begin_run(pack_with_rival_damage(HARMLESS))
    result = play_through(run, "greedy")
    assert result.result == "won"
    *earlier_stops, last_stop = [fight.place_id for fight in result.fight_results if fight.place_id != "grudge"]
    assert sorted(earlier_stops) == sorted(RIVALS)
    assert last_stop == "final"
    for member in run.party.team:
        assert f"{member.unit.id}_combo" in (*member.unit.traits, *member.traits)


def test_seeds_differ_in_their_stops_and_the_rivals_monsters():
    monsters_gained = set()
    rival_teams = set()
    for seed in range(12):
        run = begin_run(PACK, seed)
        while run.battle is None:
            run.choose(choose_between_battles(run))
        monsters_gained.update(member.unit.id for member in run.party.team)
        rival_teams.add(tuple(fighter.unit for fighter in run.battle.fighters[FIRST_FOE:]))
    assert len(monsters_gained) >= 7
    assert len(rival_teams) >= 7


def test_you_line_up_both_monsters_knowing_the_foes_and_the_combos():
    model = game_with_journey_open(PACK, seed=12)
    pick(model, "Ada", "Flyflyfly", "Journey", "Stick", "Toastoad", "Toast", "Nan", "Hide")
    screen = skip_to_question(model)
    assert screen.title == "Who fights for you?"
    assert screen.text == "Against Squidnap (Dark) and Baarometer (Light)."
    assert all(item.extra_detail.startswith("Combo: ") for item in screen.menu.items[:3])

    pick(model, "Toastoad")
    assert skip_to_question(model).title == "Who fights for Robin?"
    assert menu_labels(model)[:2] == ["Flyflyfly", "Clearic"]
    pick(model, "Clearic")
    assert [fighter.name for fighter in skip_to_question(model).board.fighters][:2] == ["Toastoad", "Clearic"]

    labels_before_order = menu_labels(model)
    pick(model, "“Do your trick!”")
    assert menu_labels(model) == labels_before_order


def is_back_at_the_lab(screen):
    """Whether a screen is the one on which the Professor asks for a name, as he does after every run."""
    return screen.entry is not None


def test_co_op_lasts_the_whole_journey_and_through_a_save(pack_with_rival_damage):
    pack = pack_with_rival_damage(HARMLESS)
    model = game_with_journey_open(pack, seed=3)
    pick(model, "Ada", "Clearic", "Journey co-op")
    play_until(model, lambda screen: screen.speaker == "Player 2")
    pick(model, "Menu", "Title screen", "Ada", "Continue")
    battle_screens = [screen for screen in play_until(model, is_back_at_the_lab) if screen.board]
    assert {screen.speaker for screen in battle_screens} == {"Player 1", "Player 2"}
    second_players_places = {screen.backdrop for screen in battle_screens if screen.speaker == "Player 2"}
    assert second_players_places >= {"garden", "square", "kitchen", "pond", "stadium"}
    meta_progress, _fault = load_meta_progress(storage_name(pack))
    assert meta_progress.tiers == 1


def test_a_sick_note_buys_one_more_try(pack_with_rival_damage):
    result = play_through(begin_run(pack_with_rival_damage(DEADLY)), "greedy")
    first_try, second_try = result.fight_results
    assert first_try.lost
    assert second_try.lost
    assert second_try.place_id == first_try.place_id
    assert result.ending == "participant"


def test_every_screen_of_a_journey_can_be_drawn_as_the_party_grows(pack_with_rival_damage, gui):
    model = game_with_journey_open(pack_with_rival_damage(HARMLESS), seed=3)
    pick(model, "Ada", "Flyflyfly", "Journey")
    largest_party = 0
    screen = skip_to_question(model)
    while not is_back_at_the_lab(screen):
        if not screen.board:
            compose(model.snapshot(), gui.measure)
            largest_party = max(largest_party, len(screen.party))
        model.handle(Point(keenest_pick(screen.menu), pick=True))
        screen = skip_to_question(model)
    assert largest_party >= 6
