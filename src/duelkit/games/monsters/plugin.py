from pathlib import Path

from duelkit.packs import Plugin


class MonstersPlugin(Plugin):
    folder = Path(__file__).parent / "pack"


PLUGIN = MonstersPlugin()
