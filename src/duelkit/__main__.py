import gc
import os


def main() -> None:
    gc.set_threshold(100_000)  # start-up makes many objects that all stay, and collecting among them only delays it
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # looking for them reads every installed package
    from duelkit import cli

    cli.main()


if __name__ == "__main__":
    main()
