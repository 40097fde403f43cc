"""Weather files in the layouts in which they are distributed."""

import json
import sys

import pandas as pd
import pytest

import wrsn
from tests.readers.traces.traces import PANEL, mean_mw, reading, traced, with_trace
from wrsn.errors import InputError

# The years of a typical year's months. February is of a leap year.
YEARS = (1988, 1996, 1990, 1991, 2005, 2005, 1981, 1999, 2003, 1977, 1994, 1980)
LEGEND = "\nG(h): Global irradiance on the horizontal plane (W/m2)\n\nPVGIS (c) European Union\n"
SITE = "Latitude (decimal degrees): 30.0\nLongitude (decimal degrees): 120.0\nElevation (m): 9.0\n"


def hours(days=2, start="2021-01-01", step="h"):
    """The start of each row, its year in a typical year, and its irradiance: 800 W/m² from 6 to 18 h."""
    end = pd.Timestamp(start) + pd.Timedelta(days=days)
    starts = pd.date_range(start, end, freq=step, inclusive="left").to_pydatetime()
    return [(time, YEARS[time.month - 1], 800 * (6 <= time.hour < 18)) for time in starts]


def tmy3(rows):
    head = '1,"A TOWN",NC,-5.0,36.1,-79.9,273\nDate (MM/DD/YYYY),Time (HH:MM),GHI (W/m^2),DNI (W/m^2)\n'
    return head + "".join(f"{t:%m/%d}/{year},{t.hour + 1:02}:00,{ghi},{ghi // 2}\n" for t, year, ghi in rows)


def epw(rows):
    head = (
        "LOCATION,Zürich,-,CHE,made up,1,47.4,8.5,1.0,400\nDESIGN CONDITIONS,0\nTYPICAL/EXTREME PERIODS,0\n"
    )
    head += "GROUND TEMPERATURES,0\nHOLIDAYS/DAYLIGHT SAVINGS,No,0,0,0\nCOMMENTS 1,\nCOMMENTS 2,\n"
    head += "DATA PERIODS,1,1,Data,Sunday, 1/ 1,12/31\n"
    return head + "".join(
        f"{year},{t.month},{t.day},{t.hour + 1},60,?9,{'1,' * 7}{ghi}{',1' * 21}\n" for t, year, ghi in rows
    )


def nsrdb(rows, typical=False, minute=0):
    head = "Source,Location ID,Latitude,Longitude,Time Zone,Elevation,Local Time Zone,Version\n"
    head += "NSRDB,1,40.5,-108.5,-7,2168,-7,4.0.1\nYear,Month,Day,Hour,Minute,Clearsky GHI,GHI\n"
    return head + "".join(
        f"{year if typical else t.year},{t.month},{t.day},{t.hour},{t.minute + minute},999,{ghi}\n"
        for t, year, ghi in rows
    )


def pvgis_typical(rows):
    months = "".join(f"{month},{year}\n" for month, year in enumerate(YEARS, 1))
    body = "".join(f"{year}{t:%m%d:%H}00,9.5,{ghi}.0\n" for t, year, ghi in rows)
    return f"{SITE}month,year\n{months}time(UTC),T2m,G(h)\n{body}{LEGEND}"


def pvgis_hourly(rows):
    body = "".join(f"{t:%Y%m%d:%H}10,{ghi * 9},{ghi / 2},{ghi * 3 / 8},{ghi / 8},0.0\n" for t, _, ghi in rows)
    return f"{SITE}Radiation database:\tX\n\n\nSlope: 30 deg. \ntime,P,Gb(i),Gd(i),Gr(i),Int\n{body}{LEGEND}"


def pvgis_json(rows):
    hourly = [{"time": f"{t:%Y%m%d:%H}55", "G(i)": ghi, "Int": 0.0} for t, _, ghi in rows]
    inputs = {"location": {"latitude": 30.0, "longitude": 120.0}}
    return json.dumps({"inputs": inputs, "outputs": {"hourly": hourly}, "meta": {"inputs": {}}})


def midc_raw(rows):
    head = ",Year,DOY,CST,Direct Normal [W/m^2],Global Horizontal [W/m^2],Global (stdev) [W/m^2]\n"
    return head + "".join(
        f"0,{t:%Y,%j},{t.hour * 100 + t.minute},5,{ghi or -1.5},0.1\n" for t, _, ghi in rows
    )


LATE_WINTER = hours(3, "2021-02-27")


@pytest.mark.parametrize(
    ("text", "start"),
    [
        (tmy3(LATE_WINTER), "00:00 on 27 February, local time (UTC-05:00)"),
        (epw(LATE_WINTER), "00:00 on 27 February, local time (UTC+01:00)"),
        (epw(hours(3, step="30min")), "00:00 on 1 January 1988"),
        (nsrdb(hours(3, step="30min")), "00:00 on 1 January 2021, local time (UTC-07:00)"),
        (nsrdb(LATE_WINTER, typical=True, minute=30), "00:00 on 27 February, local"),
        (nsrdb([row for row in hours(4, "2020-02-27") if row[0].day != 29]), "27 February 2020"),
        (nsrdb(hours(3, "2020-02-28")), "28 February 2020"),
        (pvgis_typical(LATE_WINTER), "00:00 on 27 February, in UTC"),
        (pvgis_hourly(hours(3)), "in UTC. That is 08:00 local solar time"),
        (pvgis_json(hours(3)), "in UTC. That is 08:00 local solar time"),
        (midc_raw(hours(3, step="30min")), "00:00 on 1 January 2021"),
        ("\ufeff" + nsrdb(hours(3)).replace("\n", "\r\n"), "UTC-07:00"),
        (nsrdb(hours(3)).replace(",", ";"), "00:00 on 1 January 2021"),
        (tmy3(LATE_WINTER).replace(",", "\t"), "00:00 on 27 February,"),
    ],
    ids=lambda value: repr(value[:12]),
)
def test_a_weather_file_needs_only_a_panel(tmp_path, text, start):
    scenario = traced(tmp_path, text, "3 d", panel=PANEL)
    profile = scenario.network.harvest.profile()
    assert (profile.starts / 3600).tolist() == [0, 6, 18, 30, 42, 54, 66]
    assert mean_mw(scenario) == pytest.approx(60)
    assert start in reading(scenario)
    with pytest.raises(InputError, match="panel: "):
        traced(tmp_path, text, "3 d")


def test_a_typical_year_repeats_and_is_copied(tmp_path):
    scenario = traced(tmp_path, pvgis_typical(hours(365)), "730 d", panel=PANEL)
    assert mean_mw(scenario) == pytest.approx(60) and scenario.network.harvest.repeat_every == 365 * 86_400
    (tmp_path / "out").mkdir()
    assert wrsn.load(scenario.write_resolved(tmp_path / "out")).identity() == scenario.identity()


def test_another_column_of_a_weather_file(tmp_path):
    scenario = traced(tmp_path, tmy3(hours()), panel=PANEL, columns={"power": "DNI (W/m^2)"})
    assert mean_mw(scenario) == pytest.approx(30)
    assert scenario.network.harvest.table.unread == ("GHI (W/m^2)",)
    scenario = traced(tmp_path, pvgis_hourly(hours()), columns={"power": "P"}, factor=1e-6)
    assert mean_mw(scenario) == pytest.approx(3.6e6)


def test_a_missing_value_is_named_by_its_row(tmp_path):
    rows = [(time, year, 9999 if (time.day, time.hour) == (1, 12) else ghi) for time, year, ghi in hours()]
    with pytest.raises(InputError, match=r"row 21, column 'ghi'.*missing"):
        traced(tmp_path, epw(rows), panel=PANEL)


def test_a_damaged_file_and_a_missing_extra_are_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="pvlib cannot read"):
        traced(tmp_path, epw(hours()) + "the end\n", panel=PANEL)
    monkeypatch.setitem(sys.modules, "pvlib", None)
    with pytest.raises(InputError, match=r"EPW files need pvlib.*wrsn\[solar\]"):
        traced(tmp_path, epw(hours()), panel=PANEL)


@pytest.mark.parametrize(
    ("file", "horizon", "irradiance"),
    [
        ("723170TYA.CSV", "365 d", 178.790),
        ("test_read_psm3.csv", "365 d", 199.641),
        ("tmy_45.000_8.000_2005_2023.csv", "365 d", 163.911),
        ("midc_20181014.txt", "1 d", 128.763),
    ],
)
def test_real_files_give_their_means(reference, file, horizon, irradiance):
    scenario = with_trace(reference / "solar" / file, horizon, panel=PANEL)
    assert mean_mw(scenario) == pytest.approx(0.15 * irradiance, rel=1e-5)
