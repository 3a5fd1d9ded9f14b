import random
import subprocess
import sys
import threading

import pygame
import pytest
from playing import Keyboard, check_text, eager, labels, pick, until_asked
from support import BASIC, GAMES, cli, write_pack

import duelkit
from duelkit.games.pokemon import GUI, Game, Input, Pikachu, Squirtle, Trainer
from duelkit.packs.assets.pictures import backdrop_files, picture_file
from duelkit.packs.read.sources import Folder
from duelkit.storage.replays import Recorder, read_replay
from duelkit.storage.settings import Settings, load_settings
from duelkit.ui import Controller, Model, View
from duelkit.ui.draw import rigs
from duelkit.ui.draw.compose import compose
from duelkit.ui.draw.effects import STYLES
from duelkit.ui.draw.shapes import Box, Label, Sprite
from duelkit.ui.flows.arcade import Arcade
from duelkit.ui.flows.battle import BattleModel
from duelkit.ui.flows.game import game_for
from duelkit.ui.flows.replay import ReplayModel
from duelkit.ui.sdl import synth
from duelkit.ui.shell.commands import Key, Tick
from duelkit.ui.shell.session import Session
from duelkit.ui.shell.tunes import built_in


def battle_model(pack, scenario=None, seed=1, **session):
    pack = duelkit.load(pack) if isinstance(pack, str) else pack
    battle = pack.battle(scenario, seed)
    return BattleModel(pack, Recorder(battle), battle.roster.scenario.agents, Session(**session))


def shapes(gui, model, kind):
    return [shape for shape in compose(model.snapshot(), gui.measure).shapes if isinstance(shape, kind)]


def words(gui, model):
    return [text.text for text in shapes(gui, model, Label)]


def test_the_classes_implement_the_interfaces():
    assert issubclass(Game, Model) and issubclass(GUI, View) and issubclass(Input, Controller)


@pytest.mark.parametrize("game", ["pokemon", "monsters", "fighter"])
def test_a_whole_game_with_arrows_and_enter_alone(gui, game):
    model = game_for(duelkit.load(game), seed=2)
    keyboard, checked, ended = Keyboard(model, gui), set(), False
    for _ in range(20_000):
        snapshot = model.snapshot()
        check_text(gui, snapshot, checked)
        ended |= snapshot.screen.banner in ("Victory!", "Defeat")
        menu = snapshot.screen.menu
        if model.finished:
            break
        if menu and ended:
            names = [item.label for item in menu.items]
            keyboard.choose(next(i for i, name in enumerate(names) if name in ("Quit", "Title screen", "Retire")))
        elif menu:
            keyboard.choose(eager(menu))
        else:
            keyboard.press(pygame.K_RETURN)
    assert ended and model.finished


KEYS = [pygame.K_RETURN] * 6 + [pygame.K_UP, pygame.K_DOWN, pygame.K_LEFT, pygame.K_RIGHT] * 2
KEYS += [pygame.K_ESCAPE, pygame.K_l, pygame.K_1, pygame.K_2, pygame.K_9, pygame.K_BACKSPACE, pygame.K_F5, pygame.K_q]


@pytest.mark.parametrize("game", ["arcade", *GAMES])
@pytest.mark.slow
def test_random_keys_never_crash_or_strand_the_player(gui, game):
    chooser, checked, kinds, presses = random.Random(game), set(), set(), 0
    while presses < 2500:
        model = Arcade() if game == "arcade" else game_for(duelkit.load(game), seed=presses)
        keyboard, stuck = Keyboard(model, gui), 0
        while not model.finished and presses < 2500:
            before, presses = model.snapshot(), presses + 1
            screen = before.screen
            kinds.add((screen.menu and screen.menu.style, bool(screen.page), bool(screen.board)))
            assert not screen.menu or not all(item.refusal for item in screen.menu.items)
            check_text(gui, before, checked)
            if presses % 100 == 0:
                gui.show(before)
            if screen.entry:
                keyboard.send(pygame.TEXTINPUT, text=chooser.choice(["W" * 9, "é", "\x1b", "名", "ש"]))
            keyboard.press(chooser.choice(KEYS))
            if screen.live:
                model.handle(Tick(0.5))
            stuck = stuck + 1 if model.snapshot().shown == before.shown else 0
            assert stuck < 150 or screen.live
        model.close()
    assert len(kinds) >= 5


def test_the_pokemon_menu_is_at_the_bottom_and_run_asks_once(gui):
    model = battle_model("pokemon")
    assert labels(model) == ["FIGHT", "PKMN", "ITEM", "RUN"]
    assert all(text.y > 560 for text in shapes(gui, model, Label) if text.text in labels(model))
    assert len(shapes(gui, model, Sprite)) == 2
    for submenu in ("FIGHT", "PKMN", "ITEM"):
        pick(model, submenu, "Back")
    pick(model, "RUN", "No", "RUN", "Yes")
    assert model.finished


def test_a_held_key_never_confirms_twice_but_an_arrow_repeats(gui):
    model = Game(seed=1)
    keyboard = Keyboard(model, gui)
    keyboard.send(pygame.KEYDOWN, key=pygame.K_DOWN)
    for _ in range(33):
        keyboard.frame()
    assert model.snapshot().cursor == 3
    keyboard.send(pygame.KEYUP, key=pygame.K_DOWN)
    keyboard.press(pygame.K_DOWN)
    for _ in range(60):
        keyboard.send(pygame.KEYDOWN, key=pygame.K_RETURN)
    assert (model.snapshot().screen.title, model.session.settings) == ("Settings", Settings())


def test_text_scrolls_in_and_enter_finishes_the_line():
    model = Game(seed=1)
    while model.snapshot().screen.menu:
        model.handle(Tick(0.5))
        model.handle(Key.CONFIRM)
    model.handle(Tick(0.2))
    first = model.snapshot()
    assert 0 < first.letters < len(first.screen.text)
    model.handle(Key.CONFIRM)
    assert (model.snapshot().screen, model.snapshot().letters >= len(first.screen.text)) == (first.screen, True)
    model.handle(Key.CONFIRM)
    assert model.snapshot().screen != first.screen
    model.close()


@pytest.mark.parametrize("size", [(1280, 720), (800, 900)])
def test_the_mouse_at_any_window_size(gui, size):
    pygame.display.set_mode(size, pygame.RESIZABLE)
    model = Game(seed=1)
    keyboard = Keyboard(model, gui)
    gui.show(model.snapshot())
    x, y = gui.frame.targets[1][0].centre
    scale = size[0] / 1280
    spot = (x * scale, y * scale + (size[1] - 720 * scale) / 2)
    keyboard.send(pygame.MOUSEMOTION, pos=spot)
    assert model.snapshot().cursor == 1
    keyboard.send(pygame.MOUSEBUTTONDOWN, pos=spot, button=1)
    assert labels(model)[0] == "Computer: easy"
    keyboard.send(pygame.MOUSEBUTTONDOWN, pos=spot, button=3)
    assert labels(model)[0] == "Gauntlet"


def test_a_gamepad(gui):
    model = Game(seed=1)
    keyboard = Keyboard(model, gui)
    for value in (25_000, 19_000, 30_000, 0):
        keyboard.send(pygame.CONTROLLERAXISMOTION, axis=pygame.CONTROLLER_AXIS_LEFTY, value=value)
    keyboard.send(pygame.CONTROLLERBUTTONDOWN, button=pygame.CONTROLLER_BUTTON_A)
    keyboard.send(pygame.CONTROLLERBUTTONDOWN, button=pygame.CONTROLLER_BUTTON_DPAD_RIGHT)
    assert labels(model)[model.snapshot().cursor] == "Computer: normal"


def test_settings_and_bindings_are_kept(gui):
    model = Game(seed=1)
    keyboard = Keyboard(model, gui)
    pick(model, "Settings", "Text speed", "Controls")
    keyboard.choose(1)
    keyboard.press(pygame.K_s)
    assert load_settings() == (Settings(text_speed="fast", keys={"down": "s"}), "")
    again = Game(seed=1)
    Keyboard(again, gui).press(pygame.K_s, pygame.K_DOWN)
    assert again.snapshot().cursor == 2


def test_a_move_shows_its_odds_and_the_log_shows_its_sums(gui):
    for hints in (True, False):
        model = battle_model("pokemon", "mirror", settings=Settings(hints=hints))
        pick(model, "FIGHT")
        shown = " ".join(words(gui, model))
        assert "100% to hit" in shown and "15/15" in shown and ("Weak x0.5" in shown) == hints
    pick(model, "Slash")
    dice = model.recorder.battle.dice.state
    model.handle(Key.LOG)
    assert any("same type" in line for line in model.snapshot().screen.page)
    model.handle(Key.BACK)
    assert (labels(model)[0], model.recorder.battle.dice.state) == ("FIGHT", dice)


def test_a_sliver_of_health_shows_one_and_a_bar(gui, make_pack):
    pack = make_pack(base=BASIC.replace('team = ["hero"]', 'team = [{ unit = "hero", hp = 0.3 }], agents = "human"'))
    model = battle_model(pack)
    until_asked(model)
    assert "1 / 10" in words(gui, model)
    assert any(box.color == "#ff6b5e" and box.rect.w > 0 for box in shapes(gui, model, Box))


@pytest.mark.parametrize("count", [1, 2, 3, 5, 8])
def test_any_pack_is_laid_out_with_long_names_and_no_pictures(gui, make_pack, count):
    name = "Ærøskøbing Überlänge 名前 " * 6
    base = BASIC.replace('["slime"]', str(["slime"] * count)).replace(
        "[units.slime]", f'[units.slime]\nname = "{name}"'
    )
    model, checked = battle_model(make_pack(base=base)), set()
    model.handle(Tick(1))
    gui.show(model.snapshot())
    assert len({(sprite.x, sprite.y) for sprite in shapes(gui, model, Sprite)}) == 1 + count
    while not model.finished:
        for _ in range(4):
            model.handle(Tick(0.3))
            check_text(gui, model.snapshot(), checked)
        model.handle(Key.CONFIRM)


def test_missing_broken_and_png_pictures(gui, tmp_path):
    art = write_pack(tmp_path / "pack") / "art"
    art.mkdir()
    (art / "broken.svg").write_text("<svg data-pivot")
    red = pygame.Surface((8, 8))
    red.fill("red")
    pygame.image.save(red, art / "photo.png")
    pygame.image.save(red, tmp_path / "outside.png")

    source = Folder(art.parent)

    def picture(name):
        return gui.painter.pictures.sprite(source, name, 200, "idle0", False, False, False)

    assert picture("photo").get_at((70, 70))[0] > 250
    for name in ("broken", "absent", "../../outside"):
        assert picture(name).get_height() > 80
        assert len({tuple(picture(name).get_at((x, 60))) for x in range(picture(name).get_width())}) > 5


@pytest.mark.parametrize("game", GAMES)
def test_every_unit_has_its_own_rig_with_a_hurt_face(game):
    pack = duelkit.load(game)
    for unit in pack.units.values():
        svg = picture_file(pack.source, unit.art or unit.id).read()
        assert b'id="face_hurt" display="inline"' in rigs.posed(svg, "hurt")
    for encounter in pack.world.encounters.values():
        assert not encounter.art or picture_file(pack.source, encounter.art)
        assert len(backdrop_files(pack.source, encounter.backdrop or pack.look.backdrop)) == 2


@pytest.mark.parametrize("style", STYLES)
def test_every_style_of_hit_is_drawn_and_heard(gui, make_pack, style):
    model = battle_model(make_pack(base=BASIC.replace("power = 3", f'power = 3\nstyle = "{style}"')))
    while not (beat := model.snapshot().screen.beat) or beat.kind != "action":
        model.handle(Key.CONFIRM)
    poses, sounds = set(), set()
    for _ in range(9):
        model.handle(Tick(0.13))
        gui.show(model.snapshot())
        poses |= {shape.pose for shape in gui.frame.shapes if isinstance(shape, Sprite)}
        sounds |= {sound.name for sound in gui.frame.sounds}
    assert {"windup", "attack", "hurt"} <= poses
    assert {"swing", STYLES[style].sound} <= sounds <= built_in("sounds").keys()
    assert "-3" in words(gui, model)


def test_pictures_are_not_drawn_on_the_frames_own_thread(monkeypatch):
    threads, load = set(), pygame.image.load_sized_svg
    monkeypatch.setattr(pygame.image, "load_sized_svg", lambda *a: threads.add(threading.current_thread()) or load(*a))
    view, model = GUI(), battle_model("pokemon")
    view.show(model.snapshot())
    while view.painter.pictures.busy:
        view.show(model.snapshot())
    view.close()
    assert threads and threading.main_thread() not in threads


def test_every_tune_loops_without_a_click_or_a_gap():
    tunes = [tune for game in GAMES for tune in duelkit.load(game).tunes.values()] + list(built_in("music").values())
    for tune in tunes:
        samples = memoryview(synth.render(tune, 8000, 0.7)).cast("h")
        assert 20 < len(samples) / 8000 < 60
        assert abs(samples[0] - samples[-1]) < 2000 < max(samples[:8000]) <= 0.7 * 32_767


def test_with_no_audio_device_it_plays_silently(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "no_such_driver")
    view = GUI(patient=True)
    view.show(Game().snapshot())
    assert (view.audio.available, "Gauntlet" in [getattr(shape, "text", "") for shape in view.frame.shapes]) == (
        False,
        True,
    )
    view.close()


def test_with_no_display_the_arcade_runs_in_the_terminal(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "x11")
    monkeypatch.delenv("DISPLAY", raising=False)
    done = subprocess.run(
        [sys.executable, "-W", "error", "-m", "duelkit"], input="3\n\n2\n5\n", capture_output=True, text=True
    )
    assert (done.returncode, done.stderr.count("\n"), "no display" in done.stderr) == (0, 1, True)
    assert "4: Dash & Duel" in done.stdout and "1: Play Game" in done.stdout


def test_a_replay_pauses_and_steps(tmp_path):
    cli("battle", "pokemon", "--json", "--record", tmp_path / "r.json")
    model = ReplayModel(duelkit.load("pokemon"), read_replay(tmp_path / "r.json"))
    places = []
    for command in (Tick(9), Key.CONFIRM, Tick(9), Key.RIGHT, Tick(9), Key.LEFT, Key.CONFIRM, Tick(9)):
        model.handle(command)
        places.append(int(model.snapshot().screen.hint.split("/")[0]))
    assert places == [2, 2, 2, 3, 3, 2, 2, 3]


def test_a_quick_battle_between_two_friends_with_picked_teams():
    model = Game(seed=1)
    pick(model, "Quick", "A friend", "Teams", "Turns", "Start", "Pikachu", "Ready", "Cragmole", "Squirtle", "Ready")
    assert (model.snapshot().screen.speaker, model.snapshot().screen.text) == ("Player 1", "What will Pikachu do?")
    assert pick(model, "FIGHT", "Thunderbolt") == ""
    assert model.snapshot().screen.speaker == "Player 2"
    assert "It doesn't affect Cragmole" in pick(model, "FIGHT", "Swords Dance")


def test_a_move_made_in_python_is_in_the_window(gui):
    from duelkit.games.pokemon import Move

    ash = Trainer("Ash", [Pikachu(moves=[Move("mega_zap", type="electric", category="special", power=999)])])
    model = Game(duelkit.load("pokemon").match(ash, Trainer("Gary", [Squirtle()], agent="random"), first="first"))
    pick(model, "Quick", "FIGHT")
    assert "Mega Zap" in words(gui, model)
    assert "Ash won the battle!" in pick(model, "Mega Zap")
