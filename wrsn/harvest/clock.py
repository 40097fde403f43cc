"""Times as a clock shows them, such as 06:30."""

import re

CLOCK = re.compile(r"([0-9]{1,4}):([0-5][0-9])(?::([0-5][0-9]))?")


def clock_seconds(text: str) -> float:
    if not (found := CLOCK.fullmatch(text)):
        raise ValueError(text)
    return 3600.0 * int(found[1]) + 60 * int(found[2]) + int(found[3] or 0)
