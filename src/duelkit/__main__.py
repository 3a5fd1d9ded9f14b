"""The entry point of the `duelkit` command, and of `python -m duelkit`."""

import gc
import os
import signal

_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000  # far above Python's default, since battles make many short-lived objects
_INTERRUPTED_EXIT_CODE = 128 + signal.SIGINT  # what shells report for a program that Ctrl-C ended


def main() -> None:
    """Run the command line, with Python and pydantic set up to start quickly."""
    # Start-up makes many objects that all stay alive, so looking for garbage among them only delays it.
    gc.disable()
    # To find its plugins, pydantic would read every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    try:
        from duelkit import cli

        gc.freeze()
        gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
        gc.enable()
        cli.main()
    except KeyboardInterrupt:  # during start-up, before a command is running to handle it
        raise SystemExit(_INTERRUPTED_EXIT_CODE) from None


if __name__ == "__main__":
    main()
