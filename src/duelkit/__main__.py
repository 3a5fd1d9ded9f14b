import gc
import os
import signal


def main() -> None:
    gc.disable()  # start-up makes many objects that all stay, and collecting among them only delays it
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # looking for them reads every installed package
    try:
        from duelkit import cli

        gc.freeze()
        gc.set_threshold(100_000)
        gc.enable()
        cli.main()
    except KeyboardInterrupt:  # during start-up, before a command is there to answer it
        raise SystemExit(128 + signal.SIGINT) from None


if __name__ == "__main__":
    main()
