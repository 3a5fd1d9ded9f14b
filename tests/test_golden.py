"""Every game, template and example plays exactly as its golden playthrough says."""

from pathlib import Path

import pytest
from golden import RECORDINGS

PLAYTHROUGHS = Path(__file__).parent / "playthroughs"


@pytest.mark.parametrize("name", RECORDINGS)
def test_play_is_as_recorded(name, request):
    played = RECORDINGS[name]()
    if request.config.getoption("--record-golden"):
        (PLAYTHROUGHS / name).write_text(played, encoding="utf-8", newline="\n")
    assert played.splitlines() == (PLAYTHROUGHS / name).read_text(encoding="utf-8").splitlines()
