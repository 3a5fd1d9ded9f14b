"""How rings are won, banked and spent, and that nothing is lost or gained by quitting or stalling."""

import json
import random
from collections import Counter

import pytest
from games.dash.common import CATALOGUE, FIRST_STAGE, STARTING_TEAM, save_slot

from duelkit import IllegalChoice
from duelkit.agents import decide, seat_agents
from duelkit.games.dash.attempt import Attempt
from duelkit.games.dash.playthroughs import autoplay_stage
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.running.autopilot import Autopilot
from duelkit.games.dash.running.cells import RED_RING, RING_VALUES
from duelkit.games.dash.running.track import stage_track
from duelkit.games.dash.save import StoredProfile
from duelkit.games.dash.team import build_sandbox

NO_LIMIT = 999


def new_attempt(stage, seed=0):
    """An attempt at a stage by a new player."""
    return Attempt(Profile(CATALOGUE), STARTING_TEAM, stage, seed)


def finish_duel(attempt, agent="greedy"):
    """Let an agent play the attempt's duel to its outcome."""
    agents = attempt.duel_agents(agent)
    while attempt.battle.outcome is None:
        attempt.choose(decide(attempt.battle, agents))


def all_cells(rows):
    """Every cell of a track, as one string."""
    return "".join(row.cells for row in rows)


def rings_on(rows):
    """What all the rings on a track are worth."""
    return sum(RING_VALUES.get(cell, 0) for cell in all_cells(rows))


def test_an_escaped_enemy_keeps_its_wounds_and_the_next_chase_is_poorer():
    stage = CATALOGUE.stages["race_at_midnight"].replace(turn_limit=1)
    attempt = new_attempt(stage)
    Autopilot(attempt.begin_chase()).run()
    first_duel = attempt.begin_duel()
    assert first_duel.pools[0] == {"rings": attempt.chase.rings, "red_rings": 1}
    while first_duel.outcome is None:
        attempt.choose(first_duel.request.options[0])
    attempt.end_duel()
    assert attempt.won is None

    second_chase = attempt.begin_chase()
    assert second_chase.rings == first_duel.pools[0]["rings"]
    assert attempt.profile.wallet["rings"] == 0
    first_track = stage_track(CATALOGUE, stage)
    assert all_cells(first_track).count(RED_RING) == 1
    assert RED_RING not in all_cells(second_chase.rows)
    assert rings_on(second_chase.rows) < 0.7 * rings_on(first_track)

    escaped_enemy = first_duel.fighters[3]
    assert escaped_enemy.hp < escaped_enemy.max_hp
    assert attempt.begin_duel().fighters[3].hp == escaped_enemy.hp

    later_chase = Attempt(attempt.profile, STARTING_TEAM, stage, 0).begin_chase()
    assert not any(row.red_ring for row in later_chase.rows)


def try_a_purchase(profile, expected_wallet, chooser):
    """Try to buy something at random, and update the expected wallet if that should succeed."""
    product_id, product = chooser.choice([*CATALOGUE.goods.items(), *CATALOGUE.cards.items()])
    is_too_dear = bool(Counter(product.price) - expected_wallet)
    is_locked = bool(getattr(product, "when", None))
    if product_id in profile.cards or is_too_dear or is_locked:
        with pytest.raises(IllegalChoice):
            profile.buy(product_id)
    else:
        profile.buy(product_id)
        expected_wallet.subtract(product.price)


def run_some_of_a_chase(attempt: Attempt, chooser):
    """Run a chase well or carelessly, and perhaps quit part of the way along."""
    chase = attempt.begin_chase()
    autopilot = Autopilot(chase)
    quit_at_row = chooser.choice([30, NO_LIMIT, NO_LIMIT, NO_LIMIT])
    is_careless = chooser.random() < 0.3
    while not chase.is_finished and chase.next_row < quit_at_row:
        if chase.crash_reason and not chase.red_rings:
            return
        attempt.continue_after_crash()
        if not is_careless:
            autopilot.steer()
        chase.run_row()


def fight_some_of_a_duel(attempt, chooser):
    """Fight a duel well or at random, with a small chance of quitting at each choice after the first few."""
    battle = attempt.begin_duel()
    agents = seat_agents([chooser.choice(["greedy", "random"]), "habit"], attempt.seed)
    decision_limits = [8, *[NO_LIMIT] * 40]
    while battle.outcome is None and battle.decisions < chooser.choice(decision_limits):
        attempt.choose(decide(battle, agents))


def try_a_stage(profile, expected_wallet, chooser, seed):
    """Play some or all of a random stage, and update the expected wallet with what came of it."""
    attempt = Attempt(profile, STARTING_TEAM, chooser.choice(list(CATALOGUE.stages.values())), seed)
    run_some_of_a_chase(attempt, chooser)
    expected_wallet["red_rings"] = attempt.chase.red_rings
    if not attempt.chase.is_finished:
        return
    fight_some_of_a_duel(attempt, chooser)
    battle = attempt.battle
    expected_wallet["red_rings"] = battle.pools[0]["red_rings"]
    for earning in attempt.earnings:
        expected_wallet.update(earning.money)
    is_won = battle.outcome is not None and battle.outcome.winner == 0
    assert bool(attempt.earnings) == is_won
    assert attempt.rings_banked >= (battle.pools[0]["rings"] if is_won else 0)


def load_self_saving_profile(slot):
    """The profile in a save file, set to write itself back there on each change."""
    profile = Profile(CATALOGUE, slot.read())
    profile.on_change = lambda: slot.write(profile.to_json())
    return profile


@pytest.mark.parametrize("seed", range(6))
def test_rings_add_up_after_wins_losses_quits_kills_and_purchases(seed):
    """After each step the profile is thrown away and read from its file, which is all that a kill would leave."""
    chooser = random.Random(seed)
    expected_wallet = Counter()
    slot = save_slot()
    slot.write(Profile(CATALOGUE).to_json())
    for _ in range(25):
        profile = load_self_saving_profile(slot)
        assert profile.wallet == expected_wallet
        assert all(amount >= 0 for amount in profile.wallet.values())
        if chooser.random() < 0.4:
            try_a_purchase(profile, expected_wallet, chooser)
        else:
            try_a_stage(profile, expected_wallet, chooser, seed)
    slot.release()


def win_late(stage, escapes):
    """An attempt that only defends until the enemy has escaped so many times, and then wins with free attacks."""
    attempt = new_attempt(stage)
    while attempt.won is None:
        Autopilot(attempt.begin_chase()).run()
        attempt.begin_duel(events=False)
        finish_duel(attempt, "first" if attempt.chase_count > escapes else "first+defend")
        attempt.end_duel()
    return attempt


def win_in_time_with_no_rings_left(stage):
    """An attempt that wins its first duel as if it had spent every ring."""
    attempt = new_attempt(stage)
    Autopilot(attempt.begin_chase()).run()
    battle = attempt.begin_duel(events=False)
    own_pools, enemy_pools = battle.pools
    battle.pools = ({**own_pools, "rings": 0}, enemy_pools)
    finish_duel(attempt)
    return attempt


@pytest.mark.parametrize("stage_id", CATALOGUE.stages)
def test_stalling_never_banks_more_than_winning_in_time(stage_id):
    feeble_enemy = {"unit": "motobug", "stats": {"hp": 150, "attack": 0}}
    stage = CATALOGUE.stages[stage_id].replace(enemies=[feeble_enemy], turn_limit=3)
    prompt_win = win_in_time_with_no_rings_left(stage)
    assert prompt_win.stats.in_time
    late_wins = [win_late(stage, escapes) for escapes in (1, 3)]
    for late_win in late_wins:
        assert late_win.won
        assert not late_win.stats.in_time
        assert late_win.rings_banked <= prompt_win.rings_banked
    assert any(late_win.rings_banked > 0 for late_win in late_wins)


def buy_what_is_possible(profile, product_ids):
    """Buy each of these in turn, passing over any that is refused."""
    for product_id in product_ids:
        if not profile.purchase_refusal(product_id):
            profile.buy(product_id)


@pytest.mark.parametrize("seed", range(3))
def test_no_spending_makes_a_card_unobtainable(seed):
    """Every placed red ring is taken and wasted, and then the first stage alone must pay for all that is left."""
    profile = Profile(CATALOGUE)
    profile.cleared_stages = list(CATALOGUE.stages)
    profile.wallet = Counter(rings=2000, red_rings=4)
    profile.red_rings_taken = dict.fromkeys(CATALOGUE.stages, (1, 2, 3))
    for mission in CATALOGUE.missions.values():
        if not mission.repeats:
            profile.mission_progress[mission.id] = mission.times
    buy_what_is_possible(profile, random.Random(seed).choices([*CATALOGUE.cards, *CATALOGUE.goods], k=12))
    profile.wallet.clear()

    for _ in range(150):
        autoplay_stage(Attempt(profile, STARTING_TEAM, FIRST_STAGE, seed))
        buy_what_is_possible(profile, CATALOGUE.cards)
        if len(profile.cards) == len(CATALOGUE.cards):
            break
    assert set(profile.cards) == set(CATALOGUE.cards)


def test_a_quick_catch_gives_an_edge_and_a_better_rank():
    quick = new_attempt(FIRST_STAGE.replace(quarry_speed=1))
    slow = new_attempt(FIRST_STAGE.replace(quarry_speed=99))
    autoplay_stage(quick)
    autoplay_stage(slow)
    assert quick.edge is not None
    assert slow.edge is None
    best_first = list(CATALOGUE.ranks)
    quick_rank = quick.profile.best_ranks[FIRST_STAGE.id]
    slow_rank = slow.profile.best_ranks[FIRST_STAGE.id]
    assert best_first.index(quick_rank) < best_first.index(slow_rank)


def test_an_upgrade_has_to_be_paid_for():
    with pytest.raises(IllegalChoice):
        Profile(CATALOGUE).buy_upgrade("tails")


def test_an_upgrade_costs_its_price_and_changes_only_its_own_card():
    profile = Profile(CATALOGUE)
    profile.wallet.update(profile.next_upgrade("tails").price)
    profile.buy_upgrade("tails")
    before = build_sandbox(CATALOGUE, STARTING_TEAM).fighters
    after = build_sandbox(CATALOGUE, profile.team()).fighters
    assert [new.unit for old, new in zip(before, after, strict=True) if old.stats != new.stats] == ["tails"]
    assert not any(profile.wallet.values())


def test_a_duel_goes_on_from_its_save_to_the_same_end():
    original = new_attempt(CATALOGUE.stages["over_and_through"], seed=3)
    Autopilot(original.begin_chase()).run()
    original.begin_duel()
    original.choose(decide(original.battle, original.duel_agents("greedy")))
    saved = StoredProfile.model_validate(json.loads(json.dumps(original.profile.to_json())))
    resumed = Attempt.resume(Profile(CATALOGUE, saved))

    finish_duel(resumed)
    finish_duel(original)
    assert resumed.profile.to_json() == original.profile.to_json()
    assert original.profile.saved_attempt is None


def test_a_profile_of_the_first_release_keeps_everything():
    old_save = {
        "wallet": {"rings": 70, "red_rings": 2},
        "cards": [*STARTING_TEAM.main, "tenon"],
        "goods": {"shield": 1},
        "main": ["tenon", "sonic"],
        "support": ["tails"],
        "cleared": ["first_steps"],
        "best_distance": 900,
        "red_rings_taken": {"top_floor": (1,)},
    }
    new_save = Profile(CATALOGUE, StoredProfile.model_validate(old_save)).to_json()
    assert {key: new_save[key] for key in old_save} == old_save


def test_a_profile_writes_every_key_that_a_save_has():
    assert list(Profile(CATALOGUE).to_json()) == list(StoredProfile.model_fields)
