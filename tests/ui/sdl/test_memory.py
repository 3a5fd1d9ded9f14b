import tracemalloc

from playing import pick, until_asked

import duelkit
from duelkit.ui.flows.game import game_for
from duelkit.ui.sdl import synth


def test_a_tune_is_mixed_in_a_few_times_its_own_size():
    tracemalloc.start()
    try:
        samples = synth.render(duelkit.load("fighter").tunes["title"], 8000, 0.5)
        assert tracemalloc.get_traced_memory()[1] < 5 * len(samples)
    finally:
        tracemalloc.stop()


def test_a_sprite_keeps_no_empty_margin(gui):
    image = gui.painter.pictures.sprite(duelkit.load("fighter").source, "goblin", 400, "idle0", False, False, False)
    assert image.get_abs_parent().get_size() == image.get_bounding_rect().size
    assert 0 < image.corner[1] < image.corner[1] + image.get_height() < image.side == 400


def test_a_new_run_frees_what_the_last_one_worked_out():
    pack = duelkit.load("fighter")
    memos = (pack.world.matchups, pack.rules.sheets, pack.rules.forecasts)
    for memo in memos:
        memo.put("of an earlier run", True)
    model = game_for(pack, 1)
    for label in ("Play Game", "New run"):
        pick(model, label)
    until_asked(model)
    assert [memo.get("of an earlier run") for memo in memos] == [None] * 3
