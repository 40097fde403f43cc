import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wrsn.common import units
from wrsn.common.quantities import as_percent, read_share
from wrsn.common.units import to_si


@pytest.mark.parametrize(
    ("typed", "kind", "si"),
    [
        ("50e-9", "energy per bit", 50e-9),
        ("50 nJ/bit", "energy per bit", 50e-9),
        ("10.8kJ", "energy", 10_800),
        ("10.8\u00a0KJ", "energy", 10_800),
        ("2.5 Wh", "energy", 9000),
        ("4 kbps", "rate", 4000),
        ("4 kb/s", "rate", 4000),
        ("4 kB/s", "rate", 32_000),
        ("1 Mbps", "rate", 1e6),
        ("30 days", "duration", 2_592_000),
        ("5 ms", "duration", 0.005),
        ("90 min", "duration", 5400),
        ("3 µW", "power", 3e-6),
        ("3 μW", "power", 3e-6),
        ("3 uW", "power", 3e-6),
        ("10 pJ/bit/m²", "free-space cost", 1e-11),
        ("10 pJ/(bit·m2)", "free-space cost", 1e-11),
        ("0.0013 pJ/bit/m**4", "multipath cost", 1.3e-15),
        ("18 km/h", "speed", 5),
        ("−5 m", "length", -5),
    ],
)
def test_quantities_as_typed(typed, kind, si):
    assert to_si(typed, kind) == pytest.approx(si, rel=1e-14, abs=0)


def test_a_charge_needs_a_voltage():
    assert to_si("2000 mAh", "energy", voltage=3) == 21_600
    with pytest.raises(ValueError, match=r"network\.battery\.voltage"):
        to_si("2000 mAh", "energy")


@pytest.mark.parametrize(
    ("typed", "kind", "message"),
    [
        ("1,5 J", "energy", "comma"),
        ("10,800 J", "energy", "comma"),
        ("10 800 J", "energy", "not a known unit"),
        ("50 nJ", "energy per bit", "not a unit of energy per bit"),
        ("4 kb", "rate", "not a unit of rate"),
        ("4 mbps", "rate", "capital M"),
        ("1 m^9^9^9", "length", "not a known unit"),
        ("1 m/(", "length", "not a known unit"),
        ("1e999 m", "length", "out of bounds"),
        ("nan", "length", "not a number"),
        (float("inf"), "length", "not a finite number"),
        (True, "length", "not a number"),
        (None, "length", "nothing is not a number"),
    ],
)
def test_what_could_be_misread_is_refused(typed, kind, message):
    with pytest.raises(ValueError, match=message):
        to_si(typed, kind)


def test_a_broken_pint_is_not_blamed_on_the_unit(monkeypatch):
    monkeypatch.setitem(sys.modules, "pint", None)
    units._registry.cache_clear()
    units._exact_factor.cache_clear()
    with pytest.raises(ImportError, match="pint"):
        to_si("45 m", "length")


@given(st.floats(0, 1))
def test_a_written_share_reads_back_exactly(share):
    assert read_share(as_percent(share)) == share
