"""The Journey: how it opens, its pairs and orders, and whole runs."""

import pytest
from playing import eager, labels, pick, until_asked
from support import ROOT, act, cli, offered, refusal, stage

import duelkit
from duelkit import make_agent
from duelkit.campaign.autoplay.decisions import choose_between_battles
from duelkit.campaign.autoplay.playthrough import play_through
from duelkit.campaign.run import Run
from duelkit.engine.base.dice import Dice
from duelkit.lab import calc
from duelkit.storage.meta_progress import legacy_of, update_legacy
from duelkit.ui.draw.compose import compose
from duelkit.ui.flows.game import game_for
from duelkit.ui.flows.saving import storage_name
from duelkit.ui.shell.commands import Point

PACK = duelkit.load("monsters")
WILD = [unit.id for unit in PACK.units.values() if "wild" in unit.tags]
STARTERS = {member.unit: member for member in PACK.world.campaign.party}
RIVALS = {"nans", "mimes", "chefs", "pirates", "coat"}


def moves(unit):
    """Its blow, its trick and its help."""
    return (STARTERS.get(unit) or PACK.units[unit]).actions


def pair(yours, robins, foes=("sumochi", "snailmail"), **settings):
    def member(unit, **more):
        start = STARTERS.get(unit)
        return {
            "unit": unit,
            "hp": 200,
            **({"actions": start.actions, "traits": start.traits} if start else {}),
            **more,
        }

    team = [member(yours, vital=True), member(robins, seat=1)]
    ours = {"team": team, "agents": ["human", "greedy"], "traits": ["tin_cans"]}
    return stage(PACK, ours, {"team": list(foes), "traits": ["ranked"]}, **settings)


def miss(battle):
    """Pass the turn with a move that fails."""
    name = next(name for name in offered(battle) if PACK.actions[name].accuracy < 100)
    return act(battle, name, **{f"hit_{n}": 20 for n in range(2 if name == "peck_peck" else 1)})


def robins_choice(battle):
    assert battle.request.seat == 1
    return make_agent("greedy").choose(battle.observe(1))


def play(model, until):
    """Play keenly, and give each screen that asked something."""
    screens = []
    while not until(screen := until_asked(model)):
        screens.append(screen)
        model.handle(Point(eager(screen.menu), pick=True))
    return screens


def opened(pack, seed):
    update_legacy(storage_name(pack), lambda legacy: legacy.replace(opened=True))
    return game_for(pack, seed=seed)


@pytest.fixture
def with_rivals(make_pack):
    """The game with its rivals' damage scaled, so that a run's outcome does not hang on the dice."""
    base = '[pack]\nformat = 1\nextends = "monsters"\n'
    return lambda factor: make_pack(f"[traits.ranked]\nmultiply = {{ damage_dealt = {factor} }}", base)


def test_a_first_win_opens_the_journey_and_start_stays_the_same_battle():
    model, banners = game_for(PACK, seed=2), []
    while "Victory!" not in banners:
        pick(model, "Ada", "Flyflyfly")
        assert labels(model) == ["Start", "Start co-op", "Back"]
        pick(model, "Start")
        play(model, lambda screen: screen.banner)
        banners.append(until_asked(model).banner)
        pick(model, "Title screen")
    assert banners[0] == "Defeat"
    model = game_for(PACK, seed=1)
    pick(model, "Ada", "Flyflyfly")
    assert labels(model) == ["Start", "Start co-op", "Journey", "Journey co-op", "Back"]
    pick(model, "Start")
    assert labels(model) == ["Bug Bite", "Triple Loop", "Exo Polish", "Help", "Menu"]
    assert [fighter.max_hp for fighter in until_asked(model).board.fighters] == [200, 200, 240, 207]


def test_the_first_releases_replay_plays_out_the_same():
    assert cli("replay", ROOT / "tests/released/format_1/monsters.replay.json", "--verify").code == 0


def test_eight_more_monsters_each_have_three_moves_and_a_stop():
    assert len(WILD) == 8
    assert len({move for unit in WILD for move in moves(unit)}) == 24
    assert sorted(PACK.world.encounters[stop].art for stop in PACK.world.encounters["lab"].next) == sorted(WILD)


def test_the_starters_moves_keep_their_numbers():
    for unit in STARTERS:
        for new, old in zip(moves(unit), PACK.units[unit].actions, strict=True):
            new, old = PACK.actions[new], PACK.actions[old]
            assert (new.name, new.type, new.power, new.accuracy) == (old.name, old.type, old.power, old.accuracy)


def test_the_first_rivals_weakest_hit_hurts_the_best_fed_monster_at_defense_four():
    for unit in [*WILD, *STARTERS]:
        fullest = PACK.units[unit].stats["hp"] + 3 * 40 + (80 if unit in STARTERS else 0)
        for foe in WILD:
            for move in (move for move in moves(foe) if PACK.actions[move].power):
                found = calc(PACK, f"{foe}+ranked", move, unit, {"target.hp": fullest, "target.defense": 4})
                assert found["damage"]["min"] > 0, (move, unit)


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
    def blow(roll):
        battle = pair(yours, robins, [{"unit": "fiteme", "stats": {"hp": 900}}])
        act(battle, moves(yours)[1], hit=roll)
        before = battle.fighters[2].hp
        act(battle, moves(robins)[0], hit=1, **({"hit_2": 20} if robins == "honkido" else {}))
        return before - battle.fighters[2].hp

    action = PACK.actions[moves(robins)[0]]
    plain = action.power * PACK.rules.book.chart[action.type].get("fighting", 1)
    sticky = 1.2 if "gives_sticky" in PACK.units[yours].tags else 1
    assert blow(1) == pytest.approx(2 * plain * sticky)
    if yours != "snailmail":  # which never misses
        assert blow(20) == plain


@pytest.mark.parametrize("robins", [*STARTERS, *WILD])
@pytest.mark.parametrize(("order", "move"), [("trick", 1), ("help", 2)])
def test_robin_obeys_even_when_she_could_finish_a_foe(robins, order, move):
    battle = pair("honkido" if robins == "clearic" else "clearic", robins, [{"unit": "liapurr", "hp": 1}, "fiteme"])
    assert PACK.actions[moves(robins)[move]].name in PACK.actions[f"{robins}_{order}"].description
    act(battle, "get_that_one", 2)
    act(battle, f"{robins}_{order}")
    assert (battle.request.actor, len(offered(battle))) == (0, 4)  # still your turn, and one request is all
    miss(battle)
    assert robins_choice(battle).action == moves(robins)[move]


def test_robin_aims_where_you_point_until_you_point_elsewhere():
    def aims(*pointed):
        battle = pair("clearic", "binvader", ["toastoad", "flyflyfly"])
        for foe in pointed:
            act(battle, "get_that_one", foe)
        miss(battle)
        return robins_choice(battle).target

    assert (aims(), aims(3), aims(3, 2)) == (2, 3, 2)


@pytest.mark.parametrize(
    ("robins", "order", "move"),
    [
        (unit, *kind)
        for unit in WILD
        for kind in (("trick", 1), ("help", 2))
        if PACK.actions[moves(unit)[kind[1]]].cooldown
    ],
)
def test_you_cannot_ask_for_a_move_that_is_cooling_down(robins, order, move):
    battle, name = pair("clearic", robins, [{"unit": "fiteme", "stats": {"hp": 900}}]), moves(robins)[move]
    miss(battle)
    act(battle, name, hit=20)
    for rounds in range(PACK.actions[name].cooldown + 1):
        miss(battle)
        can_ask = f"{robins}_{order}" in offered(battle)
        miss(battle)
        assert can_ask == (name in offered(battle)) == (rounds == PACK.actions[name].cooldown)
        battle.dice = Dice(1)
        battle.choose(battle.request.options[0])


def test_the_mimes_allow_no_orders():
    battle = pair("clearic", "flyflyfly", field=["no_talking"])
    assert offered(battle) == list(moves("clearic"))
    assert refusal(battle, "flyflyfly_trick")


def test_woolly_fog_covers_both_until_the_rivals_have_moved():
    battle = pair("baarometer", "toastoad", ["liapurr"])
    act(battle, "woolly_fog", hit=1)
    miss(battle)
    act(battle, "sucker_scratch", 1, hit=1)
    assert battle.fighters[1].hp == 200 - 40 * 0.8 * 2 / 2
    miss(battle)
    miss(battle)
    act(battle, "sucker_scratch", 1, hit=1)
    assert battle.fighters[1].hp == 168 - 40 * 0.8 * 2


def test_rivals_get_cross_from_round_six():
    battle, lost = pair("sumochi", "honkido", ["liapurr"]), []
    for _ in range(7):
        miss(battle)
        miss(battle)
        victim = battle.fighters[battle.round % 2]
        before = victim.hp
        act(battle, "sucker_scratch", victim.index, hit=1)
        lost.append(before - victim.hp)
    assert lost == pytest.approx([32] * 5 + [32 * 4 / 3, 32 * 5 / 3])


def test_a_won_journey_beats_five_pairs_and_then_the_champions(with_rivals):
    run = Run.begin(with_rivals(0.01).world, 0, False, PACK.plugin)
    journey = play_through(run, "greedy")
    *five, last = [visit.stop for visit in journey.visits if visit.stop != "grudge"]
    assert (journey.result, sorted(five), last) == ("won", sorted(RIVALS), "final")
    for member in run.party.team:
        assert f"{member.unit.id}_combo" in (*member.unit.traits, *member.traits)


def test_seeds_differ_in_their_stops_and_the_rivals_monsters():
    def first_battle(seed):
        run = Run.begin(PACK.world, seed, False, PACK.plugin)
        while run.battle is None:
            run.choose(choose_between_battles(run))
        return run.party.team, tuple(fighter.unit for fighter in run.battle.fighters[2:])

    battles = [first_battle(seed) for seed in range(12)]
    assert len({member.unit.id for team, _ in battles for member in team}) >= 7
    assert len({foes for _, foes in battles}) >= 7


def test_you_line_up_both_monsters_knowing_the_foes_and_the_combos():
    model = opened(PACK, 12)
    pick(model, "Ada", "Flyflyfly", "Journey", "Stick", "Toastoad", "Toast", "Nan", "Hide")
    screen = until_asked(model)
    assert (screen.title, screen.text) == ("Who fights for you?", "Against Squidnap (Dark) and Baarometer (Light).")
    assert all(item.aside.startswith("Combo: ") for item in screen.menu.items[:3])
    pick(model, "Toastoad")
    assert (until_asked(model).title, labels(model)[:2]) == ("Who fights for Robin?", ["Flyflyfly", "Clearic"])
    pick(model, "Clearic")
    assert [fighter.name for fighter in until_asked(model).board.fighters][:2] == ["Toastoad", "Clearic"]
    before = labels(model)
    pick(model, "“Do your trick!”")
    assert labels(model) == before


def test_co_op_lasts_the_whole_journey_and_through_a_save(with_rivals):
    pack = with_rivals(0.01)
    model = opened(pack, 3)
    pick(model, "Ada", "Clearic", "Journey co-op")
    play(model, lambda screen: screen.speaker == "Player 2")
    pick(model, "Menu", "Title screen", "Ada", "Continue")
    screens = play(model, lambda screen: screen.entry)
    battles = [screen for screen in screens if screen.board]
    assert {screen.speaker for screen in battles} == {"Player 1", "Player 2"}
    second = {screen.backdrop for screen in battles if screen.speaker == "Player 2"}
    assert second >= {"garden", "square", "kitchen", "pond", "stadium"}
    assert legacy_of(storage_name(pack))[0].tiers == 1


def test_a_sick_note_buys_one_more_try(with_rivals):
    journey = play_through(Run.begin(with_rivals(100).world, 0, False, PACK.plugin), "greedy")
    first, again = journey.visits
    assert (first.lost, again.lost, again.stop, journey.ending) == (True, True, first.stop, "participant")


def test_every_screen_of_a_journey_can_be_drawn_as_the_party_grows(with_rivals, gui):
    model, largest = opened(with_rivals(0.01), 3), 0
    pick(model, "Ada", "Flyflyfly", "Journey")
    while not (screen := until_asked(model)).entry:
        if not screen.board:
            compose(model.snapshot(), gui.measure)
            largest = max(largest, len(screen.party))
        model.handle(Point(eager(screen.menu), pick=True))
    assert largest >= 6
