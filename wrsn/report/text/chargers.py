"""The chargers in the methods paragraph."""

import math

from wrsn.common.wording import in_sentence, listed
from wrsn.experiment.results.key_words import spelled
from wrsn.models.transfer import transfer_called
from wrsn.report.labels.stored_keys import StoredKeys

_NO_LOSSES = "The charger is assumed to draw just what the nodes receive, so losses are not modeled"


def kinds_of(settings: StoredKeys) -> list[StoredKeys]:
    """The keys of each kind of charger, at the sweep points that have so many kinds."""
    fleets = [fleet if isinstance(fleet, list) else [fleet] for fleet in settings.values("chargers")]
    return [
        StoredKeys(fleet[row] for fleet in fleets if row < len(fleet)) for row in range(max(map(len, fleets)))
    ]


def charger_sentences(settings: StoredKeys) -> list[str]:
    kinds = kinds_of(settings)
    if len(kinds) == 1:
        return _of_kind(kinds[0], with_depot=False)
    return [
        f"There are {'up to ' if len(kinds[-1].variants) < len(settings.variants) else ''}{len(kinds)}"
        " kinds of charger",
        *(
            f"{f'Of kind {row}, {in_sentence(first)}'}. {'. '.join(filter(None, rest))}"
            for row, (first, *rest) in enumerate(_of_kind(kind, with_depot=True) for kind in kinds)
        ),
    ]


def _of_kind(s: StoredKeys, with_depot: bool) -> list[str]:
    moving = StoredKeys(variant for variant in s.variants if variant["speed"])
    standing = StoredKeys(variant for variant in s.variants if not variant["speed"])
    sentences = _travel(moving, with_depot) if moving.variants else []
    if standing.variants:
        stands = _standing(standing)
        sentences.append(f"At a speed of 0, {in_sentence(stands)}" if sentences else stands)
    draws = s.text("power", "W", "just what nodes receive")
    when = "is parked and transmitting" if moving.variants else "transmits"
    return [
        *sentences,
        f"While it {when}, {s.either(_transfer, 'transfer.model')}",
        _beam(s),
        f"The charger then draws {draws}, which caps the total received" if s.has("power") else _NO_LOSSES,
    ]


def _subject(s: StoredKeys) -> str:
    count = s.text("count")
    return "One charger" if count == "1" else f"Each of {count} chargers"


def _travel(s: StoredKeys, with_depot: bool) -> list[str]:
    costs = s.text("move_cost", "J/m")
    if s.has("hover"):
        costs += f" and {s.text('hover', 'W')} while hovering"
    store = "has unlimited energy"
    if (capacity := s.text("capacity", "J")) != "unlimited":
        how = listed(map(_refill, s.values("refill")), "or")
        store = f"carries {capacity}, keeps enough to return to the depot and refills there {how}"
        store = store.replace("and refills there never", "and is never refilled")
    start = f" from a depot at {s.text('depot', 'm')}" if with_depot else ""
    return [f"{_subject(s)} moves at {s.text('speed', 'm/s')}{start} and spends {costs}", f"It {store}"]


def _refill(value: float | str) -> str:
    if value in ("instant", "unlimited", math.inf):
        return "instantly"
    if value == "never":
        return "never"
    return f"in {value}" if isinstance(value, str) else f"at {spelled(value, 'W')}"


def _standing(s: StoredKeys) -> str:
    places = (
        "in a cluster of its own, which the strategy forms at the start"
        if depot is None
        else f"at {spelled(depot, 'm')}"
        for depot in s.values("depot")
    )
    text = f"{_subject(s)} stands {listed(places, 'or')}, with unlimited energy"
    takes_turns = _is_directional(s) or any(transfer_called(m).serves_one for m in s.values("transfer.model"))
    if takes_turns:
        return f"{text}. Built-in strategies have it serve the least time to live first"
    return f"{text}. Built-in strategies have it transmit all the time"


def _transfer(s: StoredKeys) -> str:
    return transfer_called(s.value("transfer.model")).describe(s.within("transfer"))


def _is_directional(s: StoredKeys) -> bool:
    return any(angle is not None and angle < math.tau for angle in s.values("transfer.angle"))


def _beam(s: StoredKeys) -> str:
    if not _is_directional(s):
        return ""
    return (
        f"Only the nodes within a beam {s.text('transfer.angle', 'rad', '360 deg')} wide receive anything."
        " Unless they plan their stays, built-in strategies aim it to cover the node that they serve and,"
        " with that, the most power, weighted at each node by the empty share of its battery over its time"
        " to live"
    )
