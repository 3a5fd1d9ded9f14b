"""What a battle shows in the window."""

from itertools import combinations

import pytest
from playing import assert_text_fits, menu_labels, pick, skip_to_question
from support import BASIC_PACK

import duelkit
from duelkit.engine.base import events
from duelkit.games.pokemon import Game, Move, Pikachu, Squirtle, Trainer
from duelkit.packs.assets.media import built_in_tunes
from duelkit.storage.replays import Recorder
from duelkit.storage.settings import Settings
from duelkit.ui.draw.canvas import RED
from duelkit.ui.draw.effects import STYLES
from duelkit.ui.draw.shapes import Box, Label, Sprite
from duelkit.ui.flows.battle import BattleModel
from duelkit.ui.shell.commands import Key, Skip, Tick
from duelkit.ui.shell.session import Session

INTENT_COLOR = "#4a1420"
CROWD_THAT_ANNOUNCES_ITS_MOVES = """
[units.giant]
size = 1.6
stats = { hp = 900 }
[actions.sweep]
target = "all_enemies"
power = 100
times = 2
[scenarios.crowd]
sides = [{ team = [{ unit = "hero", actions = "sweep" }] }, { team = ["giant", "slime", "giant"], telegraph = true }]
"""


def test_the_pokemon_menu_is_at_the_bottom_and_run_asks_once(start_battle, drawn_shapes):
    model = start_battle("pokemon")
    assert menu_labels(model) == ["FIGHT", "PKMN", "ITEM", "RUN"]
    drawn_labels = [label for label in drawn_shapes(model, Label) if label.text in menu_labels(model)]
    assert all(label.y > 560 for label in drawn_labels)
    assert len(drawn_shapes(model, Sprite)) == 2

    for submenu in ("FIGHT", "PKMN", "ITEM"):
        pick(model, submenu, "Back")
    pick(model, "RUN", "No", "RUN", "Yes")
    assert model.finished


@pytest.mark.parametrize("hints", [True, False])
def test_a_move_shows_its_odds_and_with_hints_its_matchup(start_battle, drawn_texts, hints):
    model = start_battle("pokemon", "mirror", settings=Settings(hints=hints))
    pick(model, "FIGHT")
    text = " ".join(drawn_texts(model))
    assert "100% to hit" in text
    assert "15/15" in text
    assert ("Weak x0.5" in text) == hints


def test_the_log_shows_a_moves_sums_and_rolls_no_dice(start_battle):
    model = start_battle("pokemon", "mirror", settings=Settings(hints=False))
    pick(model, "FIGHT", "Slash")
    dice_before = model.recorder.battle.dice.state
    model.handle(Key.LOG)
    assert any("same type" in line for line in model.snapshot().screen.page)
    model.handle(Key.BACK)
    assert menu_labels(model)[0] == "FIGHT"
    assert model.recorder.battle.dice.state == dice_before


def test_pausing_leaves_the_fighters_in_view():
    pack = duelkit.load("pokemon")
    model = BattleModel(pack, Recorder(pack.battle("mirror")), ["human", "human"], Session())
    skip_to_question(model)
    model.handle(Key.BACK)
    assert model.snapshot().screen.title == "Paused"
    assert model.snapshot().screen.board is not None


def test_a_sliver_of_health_shows_one_and_a_bar(make_pack, start_battle, drawn_shapes, drawn_texts):
    pack = make_pack(
        base=BASIC_PACK.replace('team = ["hero"]', 'team = [{ unit = "hero", hp = 0.3 }], agents = "human"')
    )
    model = start_battle(pack)
    skip_to_question(model)
    assert "1 / 10" in drawn_texts(model)
    assert any(box.color == RED and box.rect.w > 0 for box in drawn_shapes(model, Box))


@pytest.mark.parametrize("foe_count", [1, 2, 3, 5, 8])
def test_any_pack_is_laid_out_with_long_names_and_no_pictures(gui, make_pack, start_battle, drawn_shapes, foe_count):
    long_name = "Ærøskøbing Überlänge 名前 " * 6
    toml = BASIC_PACK.replace('["slime"]', str(["slime"] * foe_count))
    toml = toml.replace("[units.slime]", f'[units.slime]\nname = "{long_name}"')
    model = start_battle(make_pack(base=toml))
    model.handle(Tick(1))
    gui.show(model.snapshot())
    positions = {(sprite.x, sprite.y) for sprite in drawn_shapes(model, Sprite)}
    assert len(positions) == 1 + foe_count

    already_checked = set()
    while not model.finished:
        for _ in range(4):
            model.handle(Tick(0.3))
            assert_text_fits(gui, model.snapshot(), already_checked)
        model.handle(Key.CONFIRM)


@pytest.mark.parametrize("style", STYLES)
def test_every_style_of_hit_is_drawn_and_heard(gui, make_pack, start_battle, drawn_texts, style):
    def is_showing_an_action():
        beat = model.snapshot().screen.beat
        return beat is not None and beat.kind == "action"

    model = start_battle(make_pack(base=BASIC_PACK.replace("power = 3", f'power = 3\nstyle = "{style}"')))
    while not is_showing_an_action():
        model.handle(Key.CONFIRM)
    poses = set()
    sounds = set()
    for _ in range(9):
        model.handle(Tick(0.13))
        gui.show(model.snapshot())
        poses.update(shape.pose for shape in gui.last_frame.shapes if isinstance(shape, Sprite))
        sounds.update(sound.name for sound in gui.last_frame.sounds)

    assert {"windup", "attack", "hurt"} <= poses
    assert {"swing", STYLES[style].sound} <= sounds
    assert sounds <= built_in_tunes("sounds").keys()
    assert "-3" in drawn_texts(model)


def test_numbers_cover_neither_each_other_nor_an_intent(make_pack, drawn_shapes):
    pack = make_pack(CROWD_THAT_ANNOUNCES_ITS_MOVES)
    model = BattleModel(pack, Recorder(pack.battle("crowd")), ["greedy", "greedy"], Session())
    while not any(isinstance(event, events.Damaged) for event in model.snapshot().screen.beat.animated_events):
        model.handle(Skip())
    model.handle(Key.CONFIRM)  # on to the end of the animation

    numbers = [label.within.inset(0, 8) for label in drawn_shapes(model, Label) if label.text == "-100"]
    intents = [box.rect for box in drawn_shapes(model, Box) if box.color == INTENT_COLOR]
    assert len(numbers) >= 3
    assert intents
    for first, second in combinations([*numbers, *intents], 2):
        assert not first.overlaps(second)


def test_a_move_made_in_python_is_in_the_window(drawn_texts):
    mega_zap = Move("mega_zap", type="electric", category="special", power=999)
    ash = Trainer("Ash", [Pikachu(moves=[mega_zap])])
    gary = Trainer("Gary", [Squirtle()], agent="random")
    model = Game(duelkit.load("pokemon").match(ash, gary, first="first"))
    pick(model, "Quick", "FIGHT")
    assert "Mega Zap" in drawn_texts(model)
    assert "Ash won the battle!" in pick(model, "Mega Zap")
