"""`duelkit web`: publishes a game as a static site that plays in a browser."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from duelkit.cli import options
from duelkit.cli.media import warn_of_unusable_files
from duelkit.cli.output import print_error, print_line
from duelkit.engine.base.errors import DuelkitError
from duelkit.packs.read.lookup import open_pack

_BYTES_PER_MEGABYTE = 1e6


def command(
    arguments: Annotated[list[str], typer.Argument(metavar="[PACK] DIR", help="The pack, and the folder to write.")],
    arcade: Annotated[bool, typer.Option("--arcade", help="The four games, in place of a PACK.")] = False,
    as_zip: Annotated[bool, typer.Option("--zip", help="Write one file for itch.io, DIR.zip, and no folder.")] = False,
    serve: Annotated[bool, typer.Option("--serve", help="Then show it on this machine, until Ctrl-C.")] = False,
    runtime: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A prepared copy of Python for the browser, to fetch nothing.")
    ] = None,
    allow_code: options.CodeOption = False,
) -> None:
    """Write a static folder in which a game plays in a browser, on a desktop or a phone."""
    from duelkit.publishing.runtime import Runtime
    from duelkit.publishing.site import build_site
    from duelkit.workshop.checking import build_and_check

    expected_count = 1 if arcade else 2
    if len(arguments) != expected_count:
        raise DuelkitError("write `duelkit web PACK DIR` for one game, or `duelkit web --arcade DIR` for the four")
    pack = None if arcade else build_and_check(open_pack(arguments[0]), allow_code=allow_code)
    destination = Path(arguments[-1])
    if as_zip:
        destination = _with_zip_suffix(destination)
    _check_destination(destination, as_zip=as_zip)  # before anything is fetched

    browser_runtime = Runtime(runtime, print_error)
    unusable_files = warn_of_unusable_files(pack, decode_all=True) if pack else []
    site = build_site(pack, browser_runtime, unusable_files)
    _write_site(site, destination, as_zip=as_zip)
    if serve:
        _serve_until_interrupted(site)
    else:
        print_line("To try it first, add --serve.")


def _with_zip_suffix(path: Path) -> Path:
    """Add `.zip` to a path that lacks it. The current folder, `.`, gives a file of its own name beside it."""
    if path.suffix.lower() == ".zip":
        return path
    if not path.name:
        path = path.absolute()
    return Path(f"{path}.zip")


def _check_destination(destination: Path, *, as_zip: bool) -> None:
    """Raise `DuelkitError` if writing here would overwrite anything but an earlier export."""
    from duelkit.publishing import delivery

    if as_zip:
        delivery.check_zip_replaceable(destination)
    else:
        delivery.files_of_earlier_export(destination)


def _write_site(site: dict[str, bytes], destination: Path, *, as_zip: bool) -> None:
    """Write a site's files as a folder or as a zip file, and say what to do with it."""
    from duelkit.publishing import delivery

    if as_zip:
        delivery.write_zip(site, destination)
        advice = "Upload it to itch.io as an HTML game."
    else:
        delivery.write_folder(site, destination)
        advice = "Put it on any web server, such as GitHub Pages."
    megabytes = sum(len(content) for content in site.values()) / _BYTES_PER_MEGABYTE
    print_line(f"Wrote {destination} ({megabytes:.1f} MB). {advice}")


def _serve_until_interrupted(site: dict[str, bytes]) -> None:
    from duelkit.publishing import delivery

    with delivery.make_local_server(site) as server, suppress(KeyboardInterrupt):
        print(f"Play it at http://127.0.0.1:{server.server_port}/ and stop with Ctrl-C.", flush=True)
        server.serve_forever()
