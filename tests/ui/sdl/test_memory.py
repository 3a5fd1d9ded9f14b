"""The window and a long game keep to little memory."""

import tracemalloc

from playing import pick, skip_to_question

import duelkit
from duelkit.ui.flows.game import game_for
from duelkit.ui.sdl import synth


def test_a_tune_is_mixed_in_a_few_times_its_own_size():
    tune = duelkit.load("fighter").tunes["title"]
    tracemalloc.start()
    try:
        samples = synth.render(tune, rate=8000, loudness=0.5)
        _current_bytes, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes < 5 * len(samples)


def test_a_sprite_keeps_no_empty_margin(rasterise):
    image = rasterise(duelkit.load("fighter").source, "goblin", side=400)
    assert image.get_abs_parent().get_size() == image.get_bounding_rect().size
    assert image.square_side == 400
    assert 0 < image.top < image.top + image.get_height() < image.square_side


def test_a_new_run_frees_what_the_last_one_worked_out():
    pack = duelkit.load("fighter")
    caches = (pack.world.cache("matchups", max_size=9), pack.rules.derived_stats_cache, pack.rules.forecast_cache)
    for cache in caches:
        cache.put("of an earlier run", True)
    model = game_for(pack, seed=1)
    pick(model, "Play Game", "New run")
    skip_to_question(model)
    for cache in caches:
        assert cache.get("of an earlier run") is None
