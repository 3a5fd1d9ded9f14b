import json
import random
from collections import Counter

import pytest

import duelkit
from duelkit import IllegalChoice
from duelkit.agents import decide, seat_agents
from duelkit.games.dash.attempt import Attempt
from duelkit.games.dash.catalogue import catalogue_of
from duelkit.games.dash.playthroughs import play_stage
from duelkit.games.dash.profile import Profile, StoredProfile
from duelkit.games.dash.running.autopilot import Autopilot
from duelkit.games.dash.running.solver import RING_VALUES
from duelkit.games.dash.running.track import stage_track
from duelkit.games.dash.team import Team, assembled
from duelkit.storage.slots import Slot

PACK = duelkit.load("dash")
CATALOGUE = catalogue_of(PACK)
FIRST = Team(("sonic", "tails", "knuckles"))
FIRST_STAGE = CATALOGUE.stages["first_steps"]


def test_an_escaped_enemy_keeps_its_wounds_and_the_next_chase_is_poorer():
    stage = CATALOGUE.stages["race_at_midnight"].replace(turn_limit=1)
    attempt = Attempt(profile := Profile(CATALOGUE), FIRST, stage, 0)
    Autopilot(attempt.begin_chase()).run()
    battle = attempt.begin_duel()
    assert battle.pools[0] == {"rings": attempt.chase.rings, "red_rings": 1}
    while battle.outcome is None:
        attempt.choose(battle.request.options[0])
    attempt.end_duel()
    again = attempt.begin_chase()
    assert (attempt.won, again.rings, profile.wallet["rings"]) == (None, battle.pools[0]["rings"], 0)
    assert attempt.begin_duel().fighters[3].hp == battle.fighters[3].hp < battle.fighters[3].max_hp
    counts = [Counter("".join(row.cells for row in rows)) for rows in (again.rows, stage_track(CATALOGUE, stage))]
    worth = [sum(count[cell] * value for cell, value in RING_VALUES.items()) for count in counts]
    assert (counts[0]["R"], counts[1]["R"], worth[0] < 0.7 * worth[1]) == (0, 1, True)
    assert not any(row.red_ring for row in Attempt(profile, FIRST, stage, 0).begin_chase().rows)


@pytest.mark.parametrize("seed", range(6))
def test_rings_add_up_after_wins_losses_quits_kills_and_purchases(seed):
    """After each step the profile is thrown away and read from its file, which is all that a kill would leave."""
    chooser, slot, books = random.Random(seed), Slot("saves/dash", "save", StoredProfile), Counter()
    slot.write(Profile(CATALOGUE).to_json())
    for _ in range(25):
        profile = Profile(CATALOGUE, slot.read())
        profile.changed = lambda profile=profile: slot.write(profile.to_json())
        assert +profile.wallet == +books and min(profile.wallet.values(), default=0) >= 0
        if chooser.random() < 0.4:
            name, ware = chooser.choice([*CATALOGUE.goods.items(), *CATALOGUE.cards.items()])
            if name in profile.cards or Counter(ware.price) - books or getattr(ware, "when", None):
                with pytest.raises(IllegalChoice):
                    profile.buy(name)
            else:
                profile.buy(name)
                books.subtract(ware.price)
            continue
        attempt = Attempt(profile, FIRST, chooser.choice(list(CATALOGUE.stages.values())), seed)
        pilot, stop = Autopilot(running := attempt.begin_chase()), chooser.choice([30, 999, 999, 999])
        careless = chooser.random() < 0.3
        while not running.finished and running.next_row < stop and not (running.crash and not running.red_rings):
            attempt.use_continue()
            careless or pilot.steer()
            running.run_row()
        books["red_rings"] = running.red_rings
        if running.finished:
            battle, agents = attempt.begin_duel(), seat_agents([chooser.choice(["greedy", "random"]), "habit"], seed)
            while battle.outcome is None and battle.decisions < chooser.choice([8, *[999] * 40]):
                attempt.choose(decide(battle, agents))
            books["red_rings"] = battle.pools[0]["red_rings"]
            for earning in attempt.earnings:
                books.update(earning.pays)
            is_won = bool(battle.outcome and battle.outcome.winner == 0)
            assert (bool(attempt.earnings), attempt.banked >= battle.pools[0]["rings"] * is_won) == (is_won, True)
    slot.release()


def dawdle(attempt, chases):
    """It only defends until the enemy has escaped so many times, and then fights with free attacks."""
    while attempt.won is None:
        Autopilot(attempt.begin_chase()).run()
        battle = attempt.begin_duel(events=False)
        agents = attempt.agents("first" if attempt.chases > chases else "first+defend")
        while battle.outcome is None:
            attempt.choose(decide(battle, agents))
        attempt.end_duel()
    return attempt


@pytest.mark.parametrize("name", CATALOGUE.stages)
def test_stalling_never_banks_more_than_winning_in_time(name):
    feeble = [{"unit": "motobug", "stats": {"hp": 150, "attack": 0}}]
    stage = CATALOGUE.stages[name].replace(enemies=feeble, turn_limit=3)
    spendthrift = Attempt(Profile(CATALOGUE), FIRST, stage, 0)
    Autopilot(spendthrift.begin_chase()).run()
    spendthrift.chase.listener = None
    battle = spendthrift.begin_duel(events=False)
    battle.pools = ({**battle.pools[0], "rings": 0}, battle.pools[1])  # as if it had spent every one
    while battle.outcome is None:
        spendthrift.choose(decide(battle, spendthrift.agents("greedy")))
    late = [dawdle(Attempt(Profile(CATALOGUE), FIRST, stage, 0), chases) for chases in (1, 3)]
    assert (spendthrift.showing.in_time, [(a.won, a.showing.in_time) for a in late]) == (True, [(True, False)] * 2)
    assert 0 < max(attempt.banked for attempt in late) <= spendthrift.banked


@pytest.mark.parametrize("seed", range(3))
def test_no_spending_makes_a_card_unobtainable(seed):
    """Every placed red ring is taken and wasted, and then the first stage alone must pay for all that is left."""
    profile, chooser = Profile(CATALOGUE), random.Random(seed)
    profile.cleared, profile.wallet = list(CATALOGUE.stages), Counter(rings=2000, red_rings=4)
    profile.red_rings_taken = dict.fromkeys(CATALOGUE.stages, (1, 2, 3))
    profile.missions = Counter({name: one.times for name, one in CATALOGUE.missions.items() if not one.repeats})
    for name in chooser.choices([*CATALOGUE.cards, *CATALOGUE.goods], k=12):
        profile.refusal(name) or profile.buy(name)
    profile.wallet.clear()
    for _ in range(150):
        play_stage(Attempt(profile, FIRST, FIRST_STAGE, seed))
        for name in CATALOGUE.cards:
            profile.refusal(name) or profile.buy(name)
        if len(profile.cards) == len(CATALOGUE.cards):
            break
    assert set(profile.cards) == set(CATALOGUE.cards)


def test_a_quick_catch_gives_an_edge_and_a_better_rank():
    found = []
    for quarry_speed in (1, 99):
        attempt = Attempt(profile := Profile(CATALOGUE), FIRST, FIRST_STAGE.replace(quarry_speed=quarry_speed), 0)
        play_stage(attempt)
        found.append((attempt.edge is not None, list(CATALOGUE.ranks).index(profile.ranks["first_steps"])))
    assert ([edge for edge, _ in found], found[0][1] < found[1][1]) == ([True, False], True)


def test_an_upgrade_is_one_cards_and_counts_in_the_duel():
    profile = Profile(CATALOGUE)
    with pytest.raises(IllegalChoice):
        profile.upgrade("tails")
    profile.wallet.update(profile.next_upgrade("tails").price)
    profile.upgrade("tails")
    before, after = (assembled(CATALOGUE, team).fighters for team in (FIRST, profile.team()))
    assert [old.stats == new.stats for old, new in zip(before[:3], after, strict=False)] == [True, False, True]
    assert +profile.wallet == Counter()


def test_a_duel_goes_on_from_its_save_to_the_same_end():
    def finish(attempt):
        while attempt.battle.outcome is None:
            attempt.choose(decide(attempt.battle, attempt.agents("greedy")))
        return attempt.profile.to_json()

    attempt = Attempt(profile := Profile(CATALOGUE), FIRST, CATALOGUE.stages["over_and_through"], 3)
    Autopilot(attempt.begin_chase()).run()
    attempt.begin_duel()
    attempt.choose(decide(attempt.battle, attempt.agents("greedy")))
    saved = StoredProfile.model_validate(json.loads(json.dumps(profile.to_json())))
    assert finish(Attempt.resume(Profile(CATALOGUE, saved))) == finish(attempt)
    assert profile.under_way is None


def test_a_profile_of_the_first_release_keeps_everything():
    old = {"wallet": {"rings": 70, "red_rings": 2}, "cards": [*FIRST.main, "tenon"], "goods": {"shield": 1}}
    old |= {"main": ["tenon", "sonic"], "support": ["tails"], "cleared": ["first_steps"], "best_distance": 900}
    old |= {"red_rings_taken": {"top_floor": (1,)}}
    assert Profile(CATALOGUE, StoredProfile.model_validate(old)).to_json().items() >= old.items()
