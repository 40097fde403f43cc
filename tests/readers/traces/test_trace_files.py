"""Traces as people save them: each is read right, or refused with a line that settles it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wrsn
from tests.readers.traces.traces import PANEL, mean_mw, offered, reading, traced, with_trace
from wrsn.errors import InputError

FILES = Path(__file__).parent / "files"
DAILY = {"repeat_every": "1 d"}


def lines(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))]) + "\n"


def sun(hours, level=10):
    return [level * (6 <= hour % 24 < 18) for hour in hours]


def hourly(days=2, form="%Y-%m-%d %H:%M", start="2025-06-21", level=10, header="time,power (mW)"):
    stamps = pd.date_range(start, periods=24 * days, freq="h")
    return lines(header, stamps.strftime(form), sun(stamps.hour, level))


@pytest.mark.parametrize(
    ("file", "horizon", "keys", "milliwatts"),
    [
        ("last_row.csv", "4 d", {"repeat_every": "4 d"}, 4),
        ("millis.csv", "1 d", {"columns": {"time": "millis"}}, 5),
        ("hhmm.csv", "2 d", DAILY, 7.5),
        ("date_and_time.csv", "2 d", {"columns": {"time": "Time"}}, 5),
        ("ymdh.csv", "2 d", {}, 5),
        ("irradiance.csv", "2 d", {**DAILY, "columns": {"power": 2}, "panel": PANEL}, 60),
        *[
            (f"{name}.csv", "2 d", DAILY, 5)
            for name in ("units_above", "comment_header", "us_dates", "am_pm")
        ],
        *[(f"{name}.csv", "2 d", DAILY, 5) for name in ("unix", "newest_first", "footer", "night_offset")],
        ("midnight.xlsx", "2 d", DAILY, 5),
        ("logger.dat", "2 d", DAILY, 5),
    ],
)
def test_a_file_gives_its_mean(file, horizon, keys, milliwatts):
    assert mean_mw(with_trace(FILES / file, horizon, **keys)) == pytest.approx(milliwatts)


@pytest.mark.parametrize(
    ("file", "keys", "words", "means"),
    [
        ("bare_ghi.csv", {**DAILY, "columns": {"power": "GHI"}}, "irradiance", [60]),
        ("unit_unbracketed.csv", {**DAILY, "columns": {"power": "GHI W/m2"}}, "irradiance", [60]),
        ("irradiance.csv", DAILY, "irradiance", [60]),
        ("serial_days.csv", DAILY, "cover only 0.75 s", [5]),
        # It is 20 mW for 84 of 96 hours if noon is held, and for 7 + 6 hours if not.
        ("outage.csv", {}, "row 14: a gap of 3 d", [20 * 84 / 96, 20 * 13 / 96]),
    ],
)
def test_a_file_is_asked_about(file, keys, words, means):
    with pytest.raises(InputError, match=words) as asked:
        with_trace(FILES / file, "4 d", **keys)
    for line, mean in zip(offered(asked.value)[: len(means)], means, strict=True):
        assert mean_mw(with_trace(FILES / file, "4 d", **keys | line)) == pytest.approx(mean)


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("time,power\n0,0\n5400,0.0125\n", {}),
        ("0 0\n5400 0.0125\n", {}),
        ("Site 4\n\nPower (mW);Time (h);Note\n0;0;dark\n12,5;1,5;\n", {}),
        ("hour,harvest_mw\n0,0\n1.5,12.5\n", {}),
        ("ElapsedMinutes,power_milliwatts\n0,0\n90,12.5\n", {}),
        ("t,p\n0 min,0 mW\n90 min,12.5 mW\n", {}),
        ("时间（小时）,功率（毫瓦）\n0,0\n1.5,12.5\n", {}),
        ("time,power_w\n0:00,0\n01:30:00,0.0125\n", {}),
        ("time,power\n0 days 00:00:00,0\n0 days 01:30:00,0.0125\n", {}),
        ("hour,minute,Power_Avg\n0,0,0\n1,30,0.0125\n", {}),
        ("timestamp,power\n2025-06-21 23:00,0\n2025-06-22T00:30:00,0.0125\n", {}),
        ("timestamp,power\n2025-06-21T00:00Z,0\n2025-06-21T03:30+02:00,0.0125\n", {}),
        ("date,power\n2025/6/21 7:00,0\n2025/6/21 8:30,0.0125\n", {}),
        ("date;power\n01.06.2025 23:00:00;0\n02.06.2025 00:30:00;0,0125\n", {}),
        ("Zeit_min,Leistung [mW]\n0,0\n90,12.5\n", {"columns": {"time": "Zeit_min", "power": 2}}),
        ("a,b\n0,0\n90,125\n", {"columns": {"time (min)": "a", "power (0.1 mW)": "b"}}),
        ("time (s),panel (mA)\n0,0\n5400,6.25\n", {"columns": {"power": 2}}),
        ("time (s),power (mW)\n0,0\n0,0\n5400,12.5\n", {}),
    ],
)
def test_a_trace_as_people_write_it(tmp_path, text, keys):
    table = traced(tmp_path, text, "2 h", **keys).network.harvest.table
    assert table.times.tolist() == [0, 5400]
    assert table.watts.tolist() == pytest.approx([0, 0.0125], rel=1e-15)


@pytest.mark.parametrize(
    ("header", "form"),
    [
        *[
            ("time", form)
            for form in (
                *("%m/%d/%Y %I:%M %p", "%d/%m/%Y %H:%M", "%m/%d/%y %I:%M:%S %p", "%d/%m/%y %H:%M"),
                *("%y-%m-%d %H:%M", "%d-%b-%Y %H:%M:%S", "%d-%b-%y %H:%M", '"%B %d, %Y %I %p"'),
                *("%a %b %d %H:%M:%S %Y", "%b %d %H:%M", "%Y年%m月%d日 %H:%M", "%H:%M %d/%m/%Y"),
                *("%Y-%m-%dT%H:%M:%S.000-07:00", "%Y-%m-%d %H:%M PDT", "%Y-%m-%d %H:%M:%S +0000 UTC"),
                *("%Y%m%d%H", "%Y%m%d%H%M", "%Y%m%dT%H%M%SZ"),
            )
        ],
        ("Wann", "%Y-%m-%d %H:%M"),
        ("Date,Time", "%d %b %Y,%I:%M %p"),
        ("Date,Time", "%Y-%m-%d 00:00:00,%H:%M:%S"),
        ("Date,Hour", "%Y%m%d,%H"),
        ("Date,Time", "%Y-%m-%d,%H%M"),
        ("YEAR,MO,DY,HR", "%Y,%m,%d,%H"),
        ("Year,DOY,CST", "%Y,%j,%H00"),
        ("Month,Day,Hour", "%m,%d,%H"),
        ("Day,Hour", "%d,%H"),
        ("年,月,日,时", "%Y,%m,%d,%H"),
        ("Local,UTC", "%Y-%m-%d %H:%M,%Y-%m-%dT%H:%MZ"),
    ],
)
def test_dates_as_people_write_them(tmp_path, header, form):
    table = traced(tmp_path, hourly(form=form, header=f"{header},power (mW)"), "2 d").network.harvest.table
    assert table.times.tolist() == [3600 * hour for hour in range(48)]
    assert table.watts.tolist() == sun(range(48), 0.01)


@pytest.mark.parametrize("per_second", [1, 10**3, 10**6, 10**9])
def test_unix_time_in_any_unit(tmp_path, per_second):
    stamps = [(1_750_464_000 + 3600 * hour) * per_second for hour in range(24)]
    scenario = traced(tmp_path, lines("timestamp,power (mW)", stamps, sun(range(24))), time_zone="Asia/Tokyo")
    assert mean_mw(scenario) == pytest.approx(5)
    assert "starts at 09:00 on 21 June 2025, local time in Asia/Tokyo" in reading(scenario)


def test_day_and_month_that_cannot_be_told_apart(tmp_path):
    text = "date,power (mW)\n01/02/2025,1\n02/02/2025,2\n"
    with pytest.raises(InputError, match="'01/02/2025' may be 2 January or 1 February") as asked:
        traced(tmp_path, text)
    second_rows = [
        traced(tmp_path, text, **line).network.harvest.table.times[1] for line in offered(asked.value)
    ]
    assert second_rows == [31 * 86_400, 86_400]
    assert (
        traced(tmp_path, text.replace("date", "date (dd/mm/yyyy)")).network.harvest.table.times[1] == 86_400
    )
    one_day = traced(tmp_path, hourly(1, "%d/%m/%Y %H:%M", "2025-02-01"))
    assert mean_mw(one_day) == pytest.approx(5) and "00:00 on 01/02/2025" in reading(one_day)


@pytest.mark.parametrize(("start", "hours"), [("2025-03-29", 47), ("2025-10-25", 49)])
@pytest.mark.parametrize("step", ["h", "10min"])
def test_daylight_saving(tmp_path, start, hours, step):
    stamps = pd.date_range(start, pd.Timestamp(start) + pd.Timedelta(days=2), freq=step, tz="Europe/Berlin")
    even = np.linspace(0, 3600 * hours, len(stamps)).tolist()

    def times(form, **keys):
        text = lines("time,power (mW)", stamps.strftime(form), sun(stamps.hour))
        return traced(tmp_path, text, **keys).network.harvest.table.times.tolist()

    assert times("%Y-%m-%d %H:%M%z") == even
    with pytest.raises(InputError, match="daylight saving") as asked:
        times("%Y-%m-%d %H:%M")
    assert times("%Y-%m-%d %H:%M", **offered(asked.value)[0]) == even


@pytest.mark.parametrize(
    ("header", "times"),
    [
        ("hour", range(1, 25)),
        ("time", [f"{hour:02}:00" for hour in range(1, 25)]),
        ("date,time", [f"2025-06-21,{hour}:00" for hour in range(1, 25)]),
        ("month,day,hour", [f"6,21,{hour}" for hour in range(1, 25)]),
    ],
)
def test_hours_from_1_to_24_end_at_their_times(tmp_path, header, times):
    scenario = traced(tmp_path, lines(f"{header},power (mW)", times, sun(range(24))))
    assert scenario.network.harvest.profile().starts.tolist() == [0, 6 * 3600, 18 * 3600]
    assert "starts at 01:00" not in reading(scenario)


@pytest.mark.parametrize(
    "text",
    [
        "time (h),power (mW)\n6,10\n18,0\n",
        "time (h),power (mW)\n0,0\n6,10\n18,0\n24,0\n",
        "time (h),power (mW)\n12,15\n18,5\n24,0\n",
        "time,power (mW)\n00:00,0\n06:00,10\n18:00,0\n00:00,0\n",
        "time,power (mW)\n06:00,10\n12:00,10\n18:00,0\n03:00,0\n",
        "time,power (mW)\n6 PM,0\n6 AM,10\n12 AM,0\n",
    ],
)
def test_a_day_that_wraps_around(tmp_path, text):
    assert mean_mw(traced(tmp_path, text, **DAILY)) == pytest.approx(5)


def test_a_trace_that_ends_early_repeats_or_holds_as_the_scenario_says(tmp_path):
    text = "time,power (mW)\n10,1\n30,2\n"
    with pytest.raises(InputError, match="ends at 30 s, before the horizon"):
        traced(tmp_path, text)
    for period, expected in (("never", [0, 0.001, 0.002]), (50, [0.002, 0.001, 0.002])):
        profile = traced(tmp_path, text, repeat_every=period).network.harvest.profile()
        assert (profile.starts.tolist(), profile.watts.tolist()) == ([0, 10, 30], expected)


@pytest.mark.parametrize(
    ("column", "level"),
    [
        *[
            (name, 800)
            for name in ("GHI", "G (W/m²)", "SlrW_Avg (W/m^2)", "sw_W_m2", "Rs (W m-2)", "H (Wh/m2)")
        ],
        ("E (kW/m2)", 0.8),
        ("E (mW/cm2)", 80),
        ("Q (J/cm2)", 288),
        ("H (MJ/m^2)", 2.88),
        ("H (kWhr/m^2)", 0.8),
        ("H (kWh/m2/day)", 19.2),
    ],
)
def test_an_irradiance_in_any_unit(tmp_path, column, level):
    text = hourly(level=level, header=f"time,{column}")
    assert mean_mw(traced(tmp_path, text, panel=PANEL)) == pytest.approx(60)
    with pytest.raises(InputError, match="panel: "):
        traced(tmp_path, text)


def test_the_energy_of_each_interval(tmp_path):
    minutes = range(0, 1440, 15)
    hours = [minute / 60 for minute in minutes]
    assert mean_mw(
        traced(tmp_path, lines("t_min,H (Wh/m2)", minutes, sun(hours, 200)), panel=PANEL)
    ) == pytest.approx(60)
    assert mean_mw(traced(tmp_path, lines("t_min,harvest (J)", minutes, sun(hours, 9)))) == pytest.approx(5)


def test_the_global_irradiance_is_taken_and_the_rest_is_named(tmp_path):
    others = ("DNI (W/m2)", "Clearsky GHI", "Global Accumulated (kWh/m2)", "Temp")
    text = lines(f"hour,GHI,{','.join(others)}", range(24), sun(range(24), 800), *[range(24)] * 4)
    scenario = traced(tmp_path, text, panel=PANEL)
    assert mean_mw(scenario) == pytest.approx(60) and scenario.network.harvest.table.unread == others


@pytest.mark.parametrize("code", ["-9999", "-999.0", "-7999", "9999", "NaN", "", "-1", "#N/A"])
def test_a_missing_value(tmp_path, code):
    text = hourly(1, level=800, header="time,GHI").replace("12:00,800", f"12:00,{code}")
    with pytest.raises(InputError, match=r"row 14, column 'GHI'.*missing") as asked:
        traced(tmp_path, text, panel=PANEL)
    assert [
        mean_mw(traced(tmp_path, text, panel=PANEL, **line)) for line in offered(asked.value)
    ] == pytest.approx([60, 55])


def test_a_logger_may_sleep_at_night_but_not_by_day(tmp_path):
    def without(hours):
        rows = hourly(3).splitlines()
        return "\n".join([rows[0], *(row for hour, row in enumerate(rows[1:]) if hour not in hours)])

    assert mean_mw(traced(tmp_path, without([*range(19, 30), *range(43, 54)]), "3 d")) == pytest.approx(5)
    for hours in (range(28, 44), range(24, 48), range(10, 16)):
        with pytest.raises(InputError, match="a gap of"):
            traced(tmp_path, without(hours), "3 d")


@pytest.mark.parametrize(
    ("text", "keys", "words", "milliwatts"),
    [
        ("time,power (mW)\n0,0\n6,10\n18,0\n", DAILY, "cover only 18 s", 5),
        ("time,power (mW)\n0,0\n360,10\n1080,0\n", {}, "ends at 18 min", 5),
        ("time,power (mW)\n0,0\n600,10\n1800,0\n", DAILY, "no unit", 5),
        ("time,power (mW)\n0,0\n0.25,10\n0.75,0\n", DAILY, "no unit", 5),
        ("time,power (mW)\n0,0\n21600000,10\n64800000,0\n", {}, "far beyond the horizon", 5),
        ("time (h),power (mW)\n0,0\n6,10\n", {}, "ends at 6 h", 7.5),
        ("time (h),power\n0,0\n6,10\n18,0\n", {}, "10 W, which fills a battery in 18 min", 5),
        ("Values in mW\ntime (h),power\n0,0\n6,0.1\n18,0\n", {}, "row 1 speaks of mW", 0.05),
        ("time (h),P (kW)\n0,0\n6,2\n18,0\n", {}, "fills a battery in 5.4 s", 1e6),
        ("time (h),power (mW),load (mW)\n0,0,1\n6,10,1\n18,0,1\n", {}, "may each be the power", 5),
        ("time (h),Leistung\n0,0\n6,0.01\n18,0\n", {}, "no column is named as the power", 5),
        ("time (h),GHI\n0,0\n6,0.8\n18,0\n", {"panel": PANEL}, "very dim", 60),
        ("time (h),power\n0,0\n6,800\n18,0\n", {"panel": PANEL}, "a panel needs an irradiance", 60),
        (
            "time (h),light (lux)\n0,0\n6,96386\n18,0\n",
            {"panel": PANEL, "columns": {"power": 2}},
            "kind of light",
            60,
        ),
        ("time (h),H (Wh/m2)\n0,0\n6,800\n18,0\n", {"panel": PANEL}, "not evenly spaced", 60),
        ("time (h),power (mW)\n0,2\n12,2\n24,8\n", DAILY, "a whole period after the first", 2),
    ],
)
def test_the_first_line_that_is_offered_settles_a_question(tmp_path, text, keys, words, milliwatts):
    with pytest.raises(InputError, match=words) as asked:
        traced(tmp_path, text, **keys)
    assert mean_mw(traced(tmp_path, text, **keys | offered(asked.value)[0])) == pytest.approx(
        milliwatts, rel=1e-4
    )


@pytest.mark.parametrize(
    ("text", "keys", "words"),
    [
        ("time,power\n0,1\n0,2\n", {}, "row 3.*also in row 2"),
        ("time,power\n0,1\n9,2\n5,2\n12,1\n", {}, "row 4.*not after"),
        ("time,power\n11:00,1\n12:00,2\n1:00,2\n2:00,1\n", {}, "row 4.*not after"),
        ("time,power\n0,1\n5,-2\n", {}, "row 3, column 'power'.*negative"),
        ("time,power\n0,1\n5,high\n6,1\n", {}, "row 3, column 'power'.*not a number"),
        ("time,power\n-5,1\n5,2\n", {}, "row 2.*out of range"),
        ("time (kg),power\n0,1\n5,2\n", {}, "not a unit of time"),
        ("time,power (dBm)\n0,1\n5,2\n", {}, "'dBm' is not"),
        ("time,solar_V\n0,1\n5,2\n", {"columns": {"power": 2}}, "'V' is not a unit of power"),
        ("date,power\n2025-02-28,1\n2025-02-30,2\n2025-03-01,1\n", {}, "row 3.*cannot be read as a time"),
        ("time,power\n2025-06-21 01:00Z,1\n2025-06-21 02:00,2\n", {}, "row 3.*in one form"),
        ("hour,H (kWh/m2)\n0,0\n1,1\n2,2\n3,3\n", {"panel": PANEL}, "running total"),
        ("hour,GHI\n0,0\n6,90000\n18,0\n", {"panel": PANEL}, "more than the sun gives"),
        ("time (d),power\n2,1\n5,2\n", {}, "when the run is over"),
        (hourly(), {"repeat_every": "365 d"}, "cover only 47 h of each 365 d"),
        (hourly(), {"repeat_every": "7 d"}, "until the trace repeats"),
        ("time,power\n0,1\n500,2\n", {"repeat_every": 400}, "repeat_every.*beyond this period"),
        ("time,power\n0,1\n0.001,2\n", {"repeat_every": 0.002}, "86,400,000 times"),
    ],
)
def test_a_faulty_trace_is_refused(tmp_path, text, keys, words):
    with pytest.raises(InputError, match=words):
        traced(tmp_path, text, **keys)


def test_a_factor_makes_a_large_power_plausible(tmp_path):
    scenario = traced(tmp_path, "time (h),P (kW)\n0,0\n6,2\n18,0\n", factor=1e-5)
    assert scenario.network.harvest.table.watts.max() == 2000


def test_a_trace_counts_by_its_values(tmp_path):
    first = traced(tmp_path, "time,power\n0,1\n60,2\n", 100)
    assert traced(tmp_path, "t_min;p\n0;1\n1;2\n", 100, "other.csv").identity() == first.identity()
    assert traced(tmp_path, "time,power\n0,1\n60,1.5\n", 100, "edited.csv").identity() != first.identity()


@pytest.mark.parametrize("area", ["10 cm^2", "2 m²"])
def test_the_resolved_scenario_has_a_copy_that_reads_the_same(tmp_path, area):
    text = hourly(2, "%d/%m/%Y,%H:%M", "2025-02-01", 0.8, "Day,Clock,E").replace("12:00,0.8", "12:00,")
    columns = {"time (DD/MM/YYYY)": ["Day", "Clock"], "power (kW/m2)": "E"}
    keys = {"gaps": "zero", "time_zone": "Asia/Tokyo", "repeat_every": "never", "columns": columns}
    first = traced(tmp_path, text, "3 d", panel={"area": area, "efficiency": "15 %"}, **keys)
    (tmp_path / "out").mkdir()
    resolved = first.write_resolved(tmp_path / "out")
    (tmp_path / "sun.csv").unlink()
    assert wrsn.load(resolved).identity() == first.identity()


@pytest.mark.parametrize(
    ("header", "level"),
    [
        ("GHI (0.1 W/m2)", 4000),
        ("GHI (J/m2/s)", 400),
        ("GHI (MJ m-2 h-1)", 1.44),
        ("GHI (10 kJ/m2)", 144),
        ("GHI (kW-hr/m^2/day)", 9.6),
    ],
)
def test_the_whole_of_a_unit_is_applied(tmp_path, header, level):
    # Each is 400 W/m² for half of the day, on 0.15 mW for each W/m².
    scenario = traced(tmp_path, hourly(level=level, header=f"time,{header}"), panel=PANEL)
    assert mean_mw(scenario) == pytest.approx(30)


@pytest.mark.parametrize(
    "text",
    [
        hourly(form="%Y-%m-%dT%H"),
        hourly(form="%d.%m.%Y %H.%M"),
        hourly(form="%d/%m/%Y %Hh%M"),
        hourly(form="%Y-%m-%dT%H:00:00/%Y-%m-%dT%H:59:00"),
        hourly(form="%Y%m%d,%H%M%S", header="date,time,power (mW)"),
        hourly(form="%Y-%m-%d,%I:%M,%p", header="date,time,half,power (mW)"),
        hourly(form="%Y-%m-%d,%H.00", header="date,time (hh.mm),power (mW)"),
        lines("year,doy,hour,power (mW)", [2025] * 24, 172 + np.arange(24) / 24, range(24), sun(range(24))),
        hourly(header="time,power (mW)\n---,---"),
    ],
    ids=lambda text: text.splitlines()[3],
)
def test_more_forms_of_time_give_sun_from_6_to_18(tmp_path, text):
    table = traced(tmp_path, text).network.harvest.table
    assert (table.times[table.watts > 0][[0, 11]] / 3600).tolist() == [6, 17]


def test_minutes_and_seconds(tmp_path):
    scenario = traced(tmp_path, "time (mm:ss),power (mW)\n00:00,0\n06:30,9\n", repeat_every="13 min")
    assert scenario.network.harvest.table.times.tolist() == [0, 390]


@pytest.mark.parametrize(
    ("text", "keys", "words"),
    [
        (hourly(header="time,GHI (W/m2 x 10)"), {"panel": PANEL}, "not a known unit"),
        (hourly(header="time,power x0.1 mW"), {}, "not a known unit"),
        (hourly(form="%F %R,3", header="time,panel_mA,load_mW"), {}, "no column is named as the power"),
        (hourly(form="%F %R,3", header="time,Rs,Soil flux (W/m2)"), {"panel": PANEL}, "no column is named"),
        (hourly(form="%F %R,mW", header="time,unit,power"), {}, "speaks of mW"),
        (hourly(form="%F %R,mW", header="time,unit,power").replace("mW", "W", 1), {}, "different units"),
        (hourly(header="Hourly sums in kJ m-2\ntime,GHI"), {"panel": PANEL}, "speaks of kJ m-2"),
        (hourly(header="All values in mWh\ntime,solar"), {}, "speaks of mWh"),
        (hourly(header="Unit: 0.1 mW\ntime,solar"), {}, "speaks of 0.1 mW"),
        (
            lines("Times are in minutes\ntime,power (mW)", range(0, 10**5, 60), sun(range(1667))),
            {},
            "minutes",
        ),
        (hourly(form="%y%m%d%H%M"), {}, "all four digits"),
        *(
            (lines("date,time,power (mW)", ["2025-06-21"] * 3, times, [0, 9, 0]), DAILY, "has no unit")
            for times in ([0, 0.25, 0.75], [0, 420, 1140], ["0.00", "6.30", "18.45"])
        ),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_second_reading_is_a_question(tmp_path, text, keys, words):
    with pytest.raises(InputError, match=words):
        traced(tmp_path, text, **keys)
