import gc

from sqlnb.cli import main


def run() -> None:
    """Imports make many objects and no garbage: collecting among them takes a fifth of a short command."""
    gc.set_threshold(200_000)
    try:
        main(prog_name="sqlnb")
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
