import random
import re
from collections import Counter

import pygame
import pytest
from playing import Keyboard, check_text, labels, pick, until_asked
from support import ROOT, cli

import duelkit
from duelkit import IllegalChoice
from duelkit.agents import decide, seat_agents
from duelkit.games.dash.attempt import Attempt, EndlessRun
from duelkit.games.dash.catalogue import catalogue_of
from duelkit.games.dash.playthroughs import play_stage
from duelkit.games.dash.profile import Profile, StoredProfile
from duelkit.games.dash.running.autopilot import Autopilot
from duelkit.games.dash.running.chase import Chase
from duelkit.games.dash.running.solver import JUMP, RING_VALUES, SLIDE, Route, Row, tile_fault
from duelkit.games.dash.running.track import lay_track, stage_track
from duelkit.games.dash.screens.cards import unit_details
from duelkit.games.dash.team import Team
from duelkit.packs.pictures import picture_file
from duelkit.storage.slots import Slot
from duelkit.ui.flows.game import game_for
from duelkit.ui.shell.commands import Key, Tick
from duelkit.ui.shell.session import Session

PACK = duelkit.load("dash")
CATALOGUE = catalogue_of(PACK)
FIRST = Team(("sonic", "tails", "knuckles"))
TYPES = ("speed", "fly", "power")


def chase(*rows, team=FIRST, **pools):
    track = [Row(section=row) if row in CATALOGUE.sections else Row(row) for row in rows]
    return Chase(CATALOGUE, Team((team,)) if isinstance(team, str) else team, track + [Row()] * 60, pools)


def run(running, rows=1):
    for _ in range(rows):
        running.run_row()
    return running


@pytest.mark.parametrize(
    ("card", "cell", "rings"),
    [
        ("sonic", "o", 1),
        ("tails", "o", 1),
        ("tails", "1", 12),
        ("filch", "o", 2),
        ("mooring", "5", 115),
        ("sonic", "3", 30),
    ],
)
def test_the_ring_multiplier_rounds_down(card, cell, rings):
    assert run(chase(f".{cell}.", team=card)).rings == rings


@pytest.mark.parametrize(
    ("cell", "move", "hit"),
    [("^", JUMP, 0), ("^", SLIDE, 1), ("=", SLIDE, 0), ("=", JUMP, 1), ("#", JUMP, 1), ("#", None, 1)],
)
def test_hazards_cost_rings_and_with_none_end_the_game(cell, move, hit):
    for rings, left in ((100, 75), (3, 0), (0, 0)):
        running = chase(cell * 3, rings=rings)
        if move:
            running.start_move(move)
        run(running)
        assert (running.rings, bool(running.crash)) == (left if hit else rings, bool(hit and not rings))


@pytest.mark.parametrize("section", ["loop", "pit", "wall"])
def test_only_the_leaders_types_count(section):
    passed = []
    for card in range(3):
        running = chase(section, rings=99)
        running.take_lead(card)
        passed.append(not run(running).crash)
    assert passed == [section == name for name in ("loop", "pit", "wall")]
    assert run(chase(section, team="mooring")).crash
    assert bool(run(chase(section, team="kiln")).crash) == (section == "loop")


def test_a_dash_needs_a_full_meter_multiplies_speed_and_stops_all_harm():
    running = run(chase(".5.", ".3.", "###", "pit", team="sonic"))
    running.dash()
    assert not running.dashing
    run(running).dash()
    started = running.time
    assert running.speed == pytest.approx(24 * 1.6)
    while running.dashing:
        running.run_for(0.01)
    assert (running.rings, running.crash, running.speed) == (80, "", 24)
    assert running.time - started == pytest.approx(4, abs=0.02)


def test_a_card_waits_for_its_cooldown_but_a_swap_within_one_does_not():
    running = chase(team=Team(("sonic", "detectives")))
    running.take_lead(1)
    names = []
    for _ in range(3):
        running.swap()
        names.append(running.leader.unit)
    assert names == ["vector", "samara", "espio"]
    for seconds, lead in ((2.4, 1), (0.15, 0)):
        running.run_for(seconds)
        running.take_lead(0)
        assert running.lead == lead


def test_a_red_ring_continues_past_the_obstacle():
    running = run(chase("pit", red_rings=1))
    running.use_continue()
    assert (run(running, 5).crash, running.red_rings) == ("", 0)
    running = run(chase("pit"))
    running.use_continue()
    assert running.crash


def test_a_form_in_the_chase_needs_pays_and_drains_rings():
    poor = chase(rings=49)
    poor.transform()
    assert (poor.leader.name, poor.rings) == ("Sonic", 49)
    running, seen = chase(rings=50), []
    running.transform()
    assert running.speed == pytest.approx(24 * 1.2)
    for _ in range(6):
        seen.append((running.rings, running.leader.name))
        running.run_for(2.01)
    assert seen == [*((rings, "Super Sonic") for rings in (40, 32, 24, 16, 8)), (0, "Sonic")]


def test_passives_and_goods_touch_the_chase():
    assert chase(team=Team(("knuckles",), ("sonic",))).speed == pytest.approx(21)
    assert chase(team=Team(("knuckles", "sonic"))).speed == 20
    running = run(chase("o.o", "###", team=Team(("sonic",), goods=("magnet", "shield", "battery"))), 2)
    assert (running.rings, running.crash, running.meter) == (2, "", 1)


def test_a_jump_pressed_just_before_landing_is_kept():
    running = chase("^^^", "^^^")
    running.start_move(JUMP)
    run(running).start_move(JUMP)
    assert not run(running).crash


def test_a_tile_with_nowhere_to_land_is_refused():
    assert "no way through" in tile_fault(["^^^", "^^^"])
    assert "row 1" in tile_fault(["ab"])
    assert not Route([Row(), Row("###")]).passable()


@pytest.mark.parametrize("first_seed", range(0, 1000, 250))
def test_a_thousand_tracks_are_run_without_a_hit_at_the_slowest_and_fastest_speeds(first_seed):
    for seed in range(first_seed, first_seed + 250):
        rows = lay_track(CATALOGUE, list(CATALOGUE.tiles.values()), TYPES, 90, seed)
        assert sum(bool(row.section) for row in rows) >= 3
        for pace in (0.75, 100):  # below the slowest card, and capped at the top speed
            running = Chase(CATALOGUE, Team(("sonic", "kiln")), rows, {})
            running.pace, kinds = pace, set()
            running.listener = lambda happening, kinds=kinds: kinds.add(happening.kind)
            Autopilot(running, dashes=False).run()
            assert running.finished
            assert not kinds & {"hit", "crash", "dash"}


def test_a_section_is_signposted_two_seconds_ahead_at_top_speed():
    running = chase(*["..."] * 40, "loop")
    running.pace = 100
    while running.signposted() is None:
        running.run_for(1 / 240)
    seen = running.time
    assert run(running, 41 - running.next_row).time - seen >= 2


def test_the_same_inputs_give_the_same_run_at_any_frame_rate():
    def play(rate):
        running = Chase(CATALOGUE, FIRST, stage_track(CATALOGUE, CATALOGUE.stages["meltdown"]), {"red_rings": 99})
        controls = [lambda: running.steer(-1), lambda: running.steer(1), running.dash, running.transform]
        controls += [lambda: running.start_move(JUMP), lambda: running.start_move(SLIDE), lambda: running.take_lead(1)]
        chooser, story = random.Random(1), []
        running.listener = story.append
        for _ in range(15 * 40):
            running.use_continue()
            chooser.choice(controls)()
            for _ in range(rate // 15):
                running.run_for(1 / rate)
        return story, running.position, running.rings

    assert play(15) == play(60) == play(240)
    assert {"hit", "ring", "crash"} <= {happening.kind for happening in play(60)[0]}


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
    assert attempt.begin_duel().fighters[-1].hp == battle.fighters[-1].hp < battle.fighters[-1].max_hp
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
            if name in profile.cards or Counter(ware.price) - books:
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
            books["rings"] += battle.pools[0]["rings"] if battle.outcome and battle.outcome.winner == 0 else 0
    slot.release()


def test_the_endless_run_banks_at_checkpoints_and_keeps_a_best():
    endless = EndlessRun(profile := Profile(CATALOGUE), FIRST, 1)
    pilot = Autopilot(endless.chase)
    while endless.leg < 20:
        assert (profile.wallet["rings"] > 0) == (endless.leg > 0) and not endless.chase.crash
        pilot.steer()
        endless.chase.run_row()
    assert (profile.wallet["rings"], profile.best_distance, endless.chase.rings) == (
        endless.banked,
        endless.distance,
        1,
    )
    assert len(endless.chase.rows) < 350


def test_the_collection_is_complete():
    units = [PACK.units[unit] for card in CATALOGUE.cards.values() for unit in card.units]
    assert (len(CATALOGUE.cards), len(CATALOGUE.goods), len(CATALOGUE.zones)) == (12, 6, 3)
    groups = Counter(stage.group for stage in CATALOGUE.stages.values())
    assert groups == {"story": 6, "official": 2, "original": 2, "fan": 2, "challenge": 2}
    assert {len(unit.types) for unit in units} == {0, 1, 2}
    assert sum(bool(trait.form) for trait in PACK.traits.values()) == 3
    for unit in units:
        assert sum(bool(PACK.actions[name].cost) for name in unit.actions) >= 2
        assert [PACK.traits[name].zones for name in unit.traits] == [("active",), ("support",)]
        assert picture_file(PACK.source, f"run/{unit.id}")
        stated = unit_details(CATALOGUE, unit.id)
        assert sum(len(item.facts) for item in stated) == 2 + 12
        assert {PACK.actions[name].name for name in unit.actions} <= {item.label for item in stated}


def test_two_stages_pay_for_a_first_card():
    profile = Profile(CATALOGUE)
    for stage in list(CATALOGUE.stages.values())[:2]:
        play_stage(Attempt(profile, FIRST, stage, 0))
    assert not profile.refusal("tenon")


def test_team_building_shows_live_passives_and_warns_of_a_missing_type():
    model = game_for(PACK, seed=1)
    pick(model, "Story", "First steps", "Team", "Secondary 1", "Sonic")
    screen = model.snapshot().screen
    assert "needs Speed" in screen.text
    assert re.fullmatch(
        r"Live: Pace Setter.*Reaches Tails, Knuckles\. Off: Tailwind\.", " ".join(screen.menu.items[3].detail)
    )
    model.close()


def test_a_fan_stage_plays_and_a_broken_one_stops_nothing(home):
    page = (ROOT / "docs" / "dash.md").read_text(encoding="utf-8")
    example = re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1]
    (home / "stages").mkdir(parents=True)
    files = {
        "a": "[[[",
        "b": example.replace('"motobug"', '"motorbug"'),
        "c": example.replace("^#^", "###"),
        "d": example,
    }
    for name, text in files.items():
        (home / "stages" / f"{name}.toml").write_text(text)
    model = game_for(PACK, seed=1, session=Session(text_only=True))
    pick(model, "Stages", "Fan")
    refusals = [item.refusal for item in model.snapshot().screen.menu.items[2:6]]
    assert (
        "not valid TOML" in refusals[0] and "did you mean 'motobug'" in refusals[1] and "no way through" in refusals[2]
    )
    assert "Stage clear!" in pick(model, "Back garden", "Watch")
    model.close()


def test_the_tutorial_by_rows_in_the_terminal(home):
    model, said = game_for(PACK, seed=1, session=Session(text_only=True)), ""
    pick(model, "Story", "First steps", "Start")
    while "First steps" not in labels(model):
        page = " ".join(model.snapshot().screen.page[1:2])
        move = "Jump" if "SPIKES" in page else "Slide" if "BARRIER" in page else "Run on" if page else "Attack"
        said += pick(model, move)
    assert re.search(r"Stage clear! [1-9]\d* rings banked", said)
    assert not model.snapshot().screen.menu.items[1].refusal
    model.close()
    assert "cleared" in cli("play", "dash", "--text", typed="1\n").out


def test_the_runner_in_the_window_answers_at_once_and_pauses_on_losing_focus(gui):
    model = game_for(PACK, seed=1)
    pick(model, "Story", "First steps", "Start")
    running, keyboard, checked = model.snapshot().screen.live.chase, Keyboard(model, gui), set()
    keyboard.press(pygame.K_LEFT, pygame.K_UP, pygame.K_2)
    assert (running.lane, running.move, running.leader.name) == (0, JUMP, "Tails")
    model.handle(Tick(1.5))
    keyboard.send(pygame.WINDOWFOCUSLOST)
    position = running.position
    model.handle(Tick(5))
    assert (model.snapshot().screen.title, running.position) == ("Paused", position)
    model.handle(Key.CONFIRM)
    while model.snapshot().screen.live:
        check_text(gui, model.snapshot(), checked)
        gui.show(model.snapshot())
        model.handle(Tick(0.4))
    assert until_asked(model).banner == "Game over"
    assert "0 rings banked" in pick(model, "Give up")
    model.close()
