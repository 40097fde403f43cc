"""Times as a clock shows them, such as 06:30 or 6:30 PM."""

import re

HOUR = 3600.0
DAY = 24 * HOUR

# Spreadsheets and pandas write the hours from 24 on as "1 day, 6:00:00".
CLOCK = re.compile(
    r"(?:(?P<days>[0-9]+) days?,? )?(?P<hour>[0-9]{1,4})"
    r"(?::(?P<minute>[0-5][0-9])(?::(?P<second>[0-5][0-9](?:[.,][0-9]+)?))?|(?=\s?[AaPp]\.?[Mm]\b))"
    r"(?:\s?(?P<half>[AaPp])\.?[Mm]\b\.?)?"
)


def clock_seconds(text: str) -> float:
    """The seconds since midnight. Raises a ValueError if the text is no such time."""
    found = CLOCK.fullmatch(text)
    if not found or (found["half"] and int(found["hour"]) > 12):
        raise ValueError(f"{text!r} is not a time of day. Write one such as 18:30 or 6:30 PM.")
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] in "Pp" else 0)
    second = float((found["second"] or "0").replace(",", "."))
    return DAY * int(found["days"] or 0) + HOUR * hour + 60 * int(found["minute"] or 0) + second
