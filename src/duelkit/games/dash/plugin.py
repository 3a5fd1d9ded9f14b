from pathlib import Path

from duelkit.packs import Plugin


class DashPlugin(Plugin):
    folder = Path(__file__).parent / "pack"


PLUGIN = DashPlugin()
