import json

import pytest

from wrsn.report.folder import publish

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
    (tmp_path / ".report.json").write_text(record, errors="surrogateescape")
    publish(tmp_path, {}, "new")
    assert len(list(tmp_path.glob("figures/*"))) == 4


def test_the_record_cannot_name_a_file_elsewhere(tmp_path):
    out, thesis = tmp_path / "out", tmp_path / "thesis.pdf"
    thesis.write_bytes(b"a")
    publish(out, FIRST, "old")
    record = json.loads((out / ".report.json").read_text())
    record["files"]["../thesis.pdf"] = record["files"]["figures/a.pdf"]
    (out / ".report.json").write_text(json.dumps(record))
    publish(out, {}, "new")
    assert thesis.exists()
