"""`make pins` records the summaries again. It adds what is new, and moves a number only for a new model."""

import sys

from tests.pins.recording import SCENARIOS, moved, read, summaries, write
from wrsn.simulation import MODEL_VERSION


def main():
    recorded, found = read(), {name: summaries(name) for name in SCENARIOS}
    if recorded["model_version"] == MODEL_VERSION:
        for name in recorded["scenarios"].keys() & found.keys():
            if lines := moved(recorded["scenarios"][name], found[name]):
                sys.exit("\n".join([f"In {name}:", *lines[:10], "Raise MODEL_VERSION, or undo the change."]))
    write(MODEL_VERSION, found)


if __name__ == "__main__":
    main()
