"""The explorer's page in headless Chromium. No page may log an error or ask the network for anything."""

import shutil
from pathlib import Path

import pytest

import wrsn
from tests.worlds import FRIIS, WALLS, Script, by_hand, far_and_near, small, traced

pytestmark = pytest.mark.browser

SCENARIOS = Path(__file__).parents[3] / "scenarios"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(viewport={"width": 1366, "height": 900}), []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def show(page, tmp_path):
    def show(run, **options):
        page.goto(run.explore(tmp_path / "page.html", **options).path.as_uri())
        page.wait_for_selector(".status:not(:empty)")

    return show


def time_of(page):
    return float(page.input_value("#time"))


def go_to(page, seconds):
    move = "(slider, time) => { slider.value = time; slider.dispatchEvent(new Event('input')); }"
    page.locator("#time").evaluate(move, seconds)


def picture(page):
    return page.locator(".field").first.evaluate("canvas => canvas.toDataURL()")


def joules_shown(page):
    texts = [text.split() for text in page.locator(".energy").all_inner_texts()]
    return [float(number) * {"mJ": 1e-3, "J": 1, "kJ": 1e3}[unit] for number, unit in texts]


def click_at(page, x, y):
    """Clicks a place of the field of `far_and_near`, whose 100 m by 50 m have a margin of 18 pixels."""
    box = page.locator(".field").bounding_box()
    scale = (box["width"] - 2 - 36) / 100
    left, top = (
        box["x"] + box["width"] / 2 + (x - 50) * scale,
        box["y"] + box["height"] / 2 - (y - 25) * scale,
    )
    page.mouse.click(left, top)


def test_it_plays_and_pauses(show, page, tmp_path):
    show(far_and_near(tmp_path))
    page.select_option("#speed", "60")
    page.click("#play")
    page.wait_for_function("() => document.getElementById('time').valueAsNumber > 20")
    page.keyboard.press("Space")
    paused = time_of(page)
    page.wait_for_timeout(200)
    assert 20 < paused == time_of(page) < 500 and page.inner_text("#play") == "Play"


def test_dragging_the_time_moves_the_charger(show, page, tmp_path):
    show(far_and_near(tmp_path))
    before, box = picture(page), page.locator("#time").bounding_box()
    page.mouse.move(box["x"] + 8, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=4)
    page.mouse.up()
    assert time_of(page) == pytest.approx(250, abs=2) and picture(page) != before


def test_the_keys_step_by_decisions_and_jump_to_a_death(show, page, tmp_path):
    show(far_and_near(tmp_path))
    for key, seconds in (
        ("ArrowRight", 100),
        ("ArrowRight", 125),
        ("ArrowLeft", 100),
        ("d", 500),
        ("Home", 0),
    ):
        page.keyboard.press(key)
        assert time_of(page) == seconds
    assert page.inner_text(".story li") == "Node near died at 8.333 min, and was the first to die."


def test_a_click_on_a_node_and_on_a_charger(show, page, tmp_path):
    show(far_and_near(tmp_path))
    go_to(page, 40)
    click_at(page, 100, 0)
    assert page.inner_text("h3") == "Node far" and joules_shown(page) == [960]
    assert page.locator("td").all_inner_texts() == ["1.6667 min", "25 s", "125 J", "900 J to 1 kJ"]
    click_at(page, 40, 0)
    assert page.inner_text(".now") == "At 0.6667 min it is driving at (40.0, 0.0) m."
    assert page.inner_text(".present td:last-child") == "Drive to (100.0, 0.0) m. The charger arrived."


def test_the_field_zooms_and_pans(show, page, tmp_path):
    show(far_and_near(tmp_path))
    whole, box = picture(page), page.locator(".field").bounding_box()
    page.mouse.move(box["x"] + 300, box["y"] + 200)
    page.mouse.down()
    page.mouse.move(box["x"] + 350, box["y"] + 200, steps=3)
    page.mouse.up()
    moved = picture(page)
    page.click("#zoom-in")
    assert len({whole, moved, picture(page)}) == 3
    page.click("#fit")
    assert picture(page) == whole


COLLECTING = {
    "network.targets": {"count": 4, "sensing_range": 20},
    "strategies": {"fcm": {"collect": "buffered", "clusters": 3, "tour_every": 500}},
}


@pytest.mark.parametrize(
    ("strategy", "changes", "layers"),
    [
        ("none", {}, "Routes"),
        ("none", {**COLLECTING, "strategies": {"none": {"awake": "cover"}}}, "Routes Targets Sleepers"),
        ("edf", {"network.obstacles": WALLS}, "Obstacles Beams Routes Trails"),
        ("leach", {"network.round": 500}, "Routes Heads"),
        ("fcm", COLLECTING, "Ranges Beams Routes Clusters Buffers Targets Trails Stops"),
        ("edf", {"chargers.transfer": {**FRIIS, "angle": "60 deg"}}, "Beams Routes Trails"),
    ],
)
def test_only_the_runs_layers_are_offered_and_each_shows(show, page, strategy, changes, layers):
    run = wrsn.simulate(small(changes), strategy, trace=True)
    show(run)
    assert page.locator("#layers label").all_inner_texts() == layers.split()
    go_to(page, run.visits.iloc[1][["arrived_s", "left_s"]].mean() if len(run.visits) else 100)
    for box in page.locator("#layers input").all():
        before = picture(page)
        box.click()
        assert picture(page) != before


@pytest.mark.parametrize(
    ("name", "strategies"),
    [
        ("fcm_vs_kmeans", ("fcm", "kmeans")),
        ("solar", ("fcm", "njnp")),
        ("heads_and_charger", ("fcm-charged",)),
    ],
)
def test_the_energies_are_the_engines(show, page, name, strategies):
    """The timeline's frames are read from the engine's batteries, and not from the history."""
    runs = [wrsn.simulate(SCENARIOS / f"{name}.yaml", strategy, trace=True) for strategy in strategies]
    show(runs[0], beside=runs[1] if len(runs) > 1 else None)
    for panel, run in enumerate(runs):
        for node in (3, int(run.nodes.initial_drain_w.idxmax())):
            page.fill("#find", run.nodes.id[node])
            go_to(page, run.summary["ended_s"])
            assert joules_shown(page)[panel] == pytest.approx(run.nodes.final_j[node], rel=1e-5)
            for seconds in run.timeline.time_s[5::40]:
                go_to(page, seconds)
                assert joules_shown(page)[panel] == pytest.approx(run.energy_at(seconds)[node], rel=1e-5)


def test_a_window_says_so_and_is_exact(show, page, tmp_path):
    show(far_and_near(tmp_path), start=110, end="5 min")
    assert "from 1.833 min to 5 min" in page.inner_text("#notice")
    page.fill("#find", "far")
    assert joules_shown(page) == [940]
    go_to(page, 1000)
    assert joules_shown(page) == [825]
    assert page.locator("td").all_inner_texts() == ["≤ 1.8333 min", "≥ 15 s", "≥ 75 J", "940 J to 1 kJ"]
    page.click(".outcome button")
    assert time_of(page) == 300 and "outside this page" in page.inner_text(".outcome")


def test_next_death_visits_each_of_the_nodes_that_die_together(show, page, tmp_path):
    show(traced(by_hand(tmp_path, {"x": [9, 20], "y": [0, 0], "drain": [1, 1]}), Script([])))
    for node in "010":
        page.keyboard.press("d")
        assert page.input_value("#find") == node


def test_names_stay_text(show, page, tmp_path):
    node, name = "<img src=x onerror=alert(1)>", "</script><i>{{ 1 }} 节点"
    changes = {"name": name, "report": {"labels": {"mine": name}}}
    show(traced(by_hand(tmp_path, {"id": [node], "x": [9], "y": [0], "drain": [1]}, changes), Script([])))
    page.keyboard.press("d")
    assert page.locator("h1, h2, h3").all_inner_texts() == [f"{name}, seed 0", name, f"Node {node}"]
    assert page.locator("img, i").count() == 0


def test_it_fits_a_phone_and_a_frame_with_no_width(show, page, tmp_path):
    show(far_and_near(tmp_path), beside=far_and_near(tmp_path))
    page.keyboard.press("d")
    for width in (1, 360):
        page.set_viewport_size({"width": width, "height": 700})
        page.wait_for_timeout(100)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_it_works_in_a_notebooks_frame(page, tmp_path):
    page.set_content(far_and_near(tmp_path).explore(tmp_path / "page.html")._repr_html_())
    frame = page.frame_locator("iframe")
    frame.locator("#death:visible").and_(frame.locator("body:has(.status) *")).click()
    assert frame.locator(".status").inner_text() == "1 of 2 nodes are alive."
