"""What a column's name, unit and cells say together."""

import re
from collections.abc import Sequence

from wrsn.scenario.nodes.headers import Meaning, Sureness, bracketed, meaning, resembles
from wrsn.scenario.nodes.units import PERCENT, fits, is_in_degrees, unit_in, unit_of
from wrsn.tables.cells import UNSAVED, is_number, split_unit

MEASURED = ("rate", "energy", "capacity", "drain")

# What follows one of our names and is no unit, as in energy_level.
_QUALIFIER = re.compile(r"level|value|avg|average|mean|left|[0-9]+", re.IGNORECASE)
# A battery's voltage, a radio's output and a load in kilograms are none of our quantities.
_SOMETHING_ELSE = re.compile(r"(^|[\W_])(m?v|volts?|voltage|dbm|kg|temp|temperature)($|[\W_])", re.IGNORECASE)
_CELLS_LOOKED_AT = 200


def weigh(header: str, cells: Sequence[str]) -> Meaning | None:
    """What a column holds or may hold, or None where nothing shows that it matters."""
    said = meaning(header)
    if said and said.quantity not in MEASURED:
        if said.quantity in ("lat", "lon") and not said.unit:
            return said._replace(unit=unit_in(header, said.quantity))
        if said.quantity in ("x", "y") and is_in_degrees(header):
            return None  # which of them is the latitude has to be asked
        if fits(said.quantity, said.unit) or (said.sureness == Sureness.NAMED and bracketed(header)):
            return said
        if said.sureness == Sureness.NAMED and said.quantity != "z":
            return None
        said = None
    if said and said.sureness == Sureness.NAMED and not _is_qualified(header, said):
        return said

    sample = [split_unit(cell) for cell in (*cells[:_CELLS_LOOKED_AT], *cells[-2:])]
    units = [unit for number, unit in sample if is_number(number) or number == UNSAVED]
    if not units or _SOMETHING_ELSE.search(header):
        return None
    if said and said.sureness != Sureness.NAMED and fits(said.quantity, said.unit):
        if units[0] and fits(said.quantity, units[0]):
            return said._replace(sureness=Sureness.USUAL)
        return said
    return _by_hints(header, cells, said, units[0])


def _is_qualified(header: str, said: Meaning) -> bool:
    """Whether the name goes on after ours, as in energy_level or energy_used_j."""
    if fits(said.quantity, said.unit):
        return False
    if _QUALIFIER.fullmatch(said.unit):
        return True
    return not bracketed(header) and "per" not in said.unit and unit_in(header, said.quantity) != ""


def _by_hints(header: str, cells: Sequence[str], said: Meaning | None, cell_unit: str) -> Meaning | None:
    """The unit says which quantity it may be, and failing that a word in the name."""
    hint = resembles(header)
    if hint is None and bracketed(header):
        hint = said  # a name of ours, in a unit that is not
    if said and said.sureness == Sureness.NAMED:
        hint, sureness = said, Sureness.UNCLEAR
    elif hint and hint.sureness == Sureness.UNCLEAR and any(map(str.isdigit, cells[-1])):
        sureness = Sureness.UNCLEAR
    else:
        sureness = Sureness.POSSIBLE

    if hint is None and cell_unit in ("a", "A"):
        cell_unit = ""  # room 12A is not in amperes
    for quantity in (hint.quantity, *MEASURED) if hint else MEASURED:
        unit = unit_in(header, quantity) or cell_unit
        # A column called w or j is no unit, and any share may be in percent.
        if len(header) > 1 and unit and fits(quantity, unit):
            hinted = hint is not None and hint.quantity == quantity
            if hinted or unit_of(quantity, unit, 1.0).name != PERCENT:
                return Meaning(quantity, unit, sureness if hinted else Sureness.POSSIBLE)
    return hint and Meaning(hint.quantity, unit_in(header, hint.quantity), sureness)
