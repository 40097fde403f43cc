import json
import shutil

import pytest
from PIL import Image

from wrsn import InputError, open_results, report
from wrsn.report import publish as folder


def publish(path, files, stamp):
    folder.publish(folder.report_folder(path), files, stamp)


FIRST = {"figures/a.csv": b"1", "figures/a.pdf": b"a", "figures/b.csv": b"2", "figures/b.pdf": b"b"}


@pytest.mark.parametrize(
    ("stamp", "numbers", "left"),
    [
        ("same", b"1", "a.csv a.pdf a.svg b.csv b.pdf"),
        ("same", b"of another seed", "a.csv a.svg b.csv b.pdf"),
        ("other", b"1", "a.csv a.svg"),
    ],
)
def test_an_earlier_file_stays_only_while_it_is_true(tmp_path, stamp, numbers, left):
    publish(tmp_path, FIRST, "same")
    publish(tmp_path, {"figures/a.csv": numbers, "figures/a.svg": b"a"}, stamp)
    assert sorted(path.name for path in tmp_path.glob("figures/*")) == left.split()
    publish(tmp_path, {}, "later")
    assert not list(tmp_path.glob("figures/*"))


@pytest.mark.parametrize("record", ["", "[]", '{"results": 1, "files": 2}', "\udcff"])
def test_a_damaged_record_deletes_nothing(tmp_path, record):
    publish(tmp_path, FIRST, "old")
    (tmp_path / ".wrsn-files.json").write_text(record, errors="surrogateescape")
    publish(tmp_path, {}, "new")
    assert len(list(tmp_path.glob("figures/*"))) == 4


def test_the_record_cannot_name_a_file_elsewhere(tmp_path):
    out, thesis = tmp_path / "out", tmp_path / "thesis.pdf"
    thesis.write_bytes(b"a")
    publish(out, FIRST, "old")
    record = json.loads((out / ".wrsn-files.json").read_text())
    record += [record[1] | {"name": name} for name in ("../thesis.pdf", str(thesis))]
    (out / ".wrsn-files.json").write_text(json.dumps(record))
    publish(out, {}, "new")
    assert thesis.exists()


def test_a_saved_figure_replaces_its_namesake_but_its_csv_only_our_own(finished, tmp_path):
    first, second = report.lifetime(finished), report.lifetime(finished, strategies=["fcm"])
    (tmp_path / "nodes.csv").write_text("x,y\n")
    with pytest.raises(InputError, match=r"nodes\.csv.*did not write"):
        first.save(tmp_path / "nodes.svg")
    assert [path.name for path in tmp_path.iterdir()] == ["nodes.csv"]

    (tmp_path / "a.svg").write_text("mine")
    first.save(tmp_path / "a.svg")
    assert "<svg" in (tmp_path / "a.svg").read_text("utf-8")
    second.save(tmp_path / "a.svg")
    assert "kmeans" not in (tmp_path / "a.csv").read_text()
    (tmp_path / "a.csv").write_text((tmp_path / "a.csv").read_text() + "checked\n")
    with pytest.raises(InputError, match="edited"):
        first.save(tmp_path / "a.svg")


def test_a_replay_does_not_replace_the_users_own(finished, tmp_path):
    out = shutil.copytree(finished.folder, tmp_path / "out")
    Image.new("P", (2, 2)).save(out / "replay.gif")
    with pytest.raises(InputError, match="did not write"):
        report.write_replay(open_results(out))
