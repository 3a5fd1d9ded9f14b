from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from duelkit.cli import common
from duelkit.engine.base.errors import DuelkitError
from duelkit.packs.read.lookup import open_pack


def command(
    words: Annotated[list[str], typer.Argument(metavar="[PACK] DIR", help="The pack, and the folder to write.")],
    arcade: Annotated[bool, typer.Option("--arcade", help="The four games, in place of a PACK.")] = False,
    as_zip: Annotated[bool, typer.Option("--zip", help="Write one file for itch.io, DIR.zip, and no folder.")] = False,
    serve: Annotated[bool, typer.Option("--serve", help="Then show it on this machine, until Ctrl-C.")] = False,
    runtime: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A prepared copy of Python for the browser, to fetch nothing.")
    ] = None,
    allow_code: common.CodeOption = False,
) -> None:
    """Write a static folder in which a game plays in a browser, on a desktop or a phone."""
    from duelkit.publishing import delivery
    from duelkit.publishing.runtime import Runtime
    from duelkit.publishing.site import site_files
    from duelkit.workshop.checking import checked

    if len(words) != (1 if arcade else 2):
        raise DuelkitError("write `duelkit web PACK DIR` for one game, or `duelkit web --arcade DIR` for the four")
    pack, place = None if arcade else checked(open_pack(words[0]), allow_code), Path(words[-1])
    if as_zip and place.suffix.lower() != ".zip":
        place = Path(f"{place.absolute() if not place.name else place}.zip")
    (delivery.check_zip if as_zip else delivery.earlier_files)(place)  # before anything is fetched
    site = site_files(
        pack, Runtime(runtime, common.complain), common.warn_of_files(pack, thorough=True) if pack else ()
    )
    (delivery.write_zip if as_zip else delivery.write_folder)(site, place)
    advice = "Upload it to itch.io as an HTML game." if as_zip else "Put it on any web server, such as GitHub Pages."
    common.say(f"Wrote {place} ({sum(map(len, site.values())) / 1e6:.1f} MB). {advice}")
    if not serve:
        common.say("To try it first, add --serve.")
        return
    with delivery.server_for(site) as server, suppress(KeyboardInterrupt):
        print(f"Play it at http://127.0.0.1:{server.server_port}/ and stop with Ctrl-C.", flush=True)
        server.serve_forever()
