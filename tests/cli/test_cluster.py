import numpy as np
import pandas as pd
import pytest

from wrsn.cli import main

PAIRS = "name,x,energy,note\na,0,1000,n\nb,2,1000,n\nc,100,5000,n\nd,102,5000,n\n"


@pytest.fixture
def cluster(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def call(text, options="", *, name="t.csv", draw=False, status=0):
        (tmp_path / name).write_text(text, encoding="utf-8")
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as stopped:
            if not draw:
                patch.setattr("wrsn.cluster_tool.files.figures", lambda outcome: ())
            main(["cluster", name, "--out", "out", "--format", "svg", *options.split()])
        printed = capsys.readouterr()
        assert stopped.value.code == status, printed.err
        return printed.out + printed.err

    return call


def read(name):
    return pd.read_csv(f"out/{name}.csv")


def test_a_first_call_chooses_the_columns_and_the_count(cluster, tmp_path):
    printed = cluster(PAIRS, draw=True)
    assert "4 rows by x, energy" in printed
    assert "left out: note" in printed
    centers, memberships = read("centers"), read("memberships")
    assert memberships[["row", "id"]].values.tolist() == [[2, "a"], [3, "b"], [4, "c"], [5, "d"]]
    own = centers.loc[memberships.cluster, ["x", "energy"]].to_numpy()
    assert own == pytest.approx(np.array([[1, 1000], [1, 1000], [101, 5000], [101, 5000]]), rel=1e-4)
    assert (memberships.membership_0 + memberships.membership_1).tolist() == pytest.approx([1] * 4)
    assert sorted(path.stem for path in tmp_path.glob("out/*.svg")) == ["index", "memberships", "objective"]


def test_weights_and_a_file_without_a_header(cluster):
    cluster(
        "1 0 3\n2 4 1\n3 50 1\n", "--names id,x,w --weights w --method hcm -c 2 --scale none", name="t.txt"
    )
    centers = read("centers").sort_values("x")
    assert centers[["rows", "x"]].values.tolist() == [[2, 1], [1, 50]]
    assert list(centers) == ["cluster", "rows", "x"]
    assert read("objective").objective.iloc[-1] == 3 * 1 + 9


def test_equivalence_replaces_an_earlier_result_and_keeps_other_files(cluster, tmp_path):
    cluster(PAIRS)
    (tmp_path / "out/objective.pdf").write_text("mine")
    printed = cluster(PAIRS, "--method equivalence --columns X --level 0.5", draw=True)
    assert "gives 2 classes" in printed
    assert read("centers").x.tolist() == [1, 101]
    assert read("diagram").to_numpy() == pytest.approx(np.array([[1, 4 / 102], [2, 100 / 102], [4, 1]]))
    assert sorted(path.name for path in tmp_path.glob("out/[a-z]*")) == [
        "centers.csv", "diagram.csv", "diagram.svg", "memberships.csv", "memberships.svg", "objective.pdf",
    ]  # fmt: skip


def test_a_doubtful_decimal_mark_is_settled_by_the_option(cluster):
    for mark, mean in {"comma": 1.375, "point": 1375}.items():
        cluster("x;y\n1,250;1\n1,500;2\n", f"-c 1 --decimal {mark}")
        assert read("centers").x.tolist() == pytest.approx([mean])


def test_the_f_statistic_is_written(cluster):
    cluster(PAIRS, "--method equivalence --columns x")
    assert read("index").f_statistic.tolist() == pytest.approx([10_000 / (4 / 2)])


def test_the_users_text_stays_text(cluster):
    text = "id,cluster,$\\frac$ [/b]\n=1+1,0,0\n$\\x$,1,0\nc,9,5\n"
    assert "$\\frac$ [/b]" in cluster(text, "--method equivalence -c 2", draw=True)
    assert list(read("centers")) == ["cluster_", "rows", "cluster", "$\\frac$ [/b]"]
    assert not read("memberships").id[0].startswith("=")


def test_cautions(cluster):
    noise = pd.DataFrame(np.random.default_rng(0).random((200, 8)), columns=list("abcdefgh")).to_csv(
        index=False
    )
    assert "lower fuzzifier" in cluster(noise, "-c 3")
    assert "Raise --most" in cluster(PAIRS, "--most 2")
    assert "No cut gives exactly 3" in cluster(PAIRS, "--method equivalence -c 3")


def test_the_file_is_never_overwritten(cluster, tmp_path):
    assert "overwrite" in cluster(PAIRS, "--out .", name="centers.csv", status=2)
    assert (tmp_path / "centers.csv").read_text() == PAIRS


def test_files_of_the_first_release_are_replaced_and_edited_ones_are_not(cluster, tmp_path):
    (tmp_path / "out").mkdir()
    for name in ("centers.csv", "diagram.csv"):
        (tmp_path / "out" / name).write_text("earlier")
    (tmp_path / "out/.wrsn-cluster").write_text("centers.csv\ndiagram.csv\n")
    cluster(PAIRS)
    assert len(read("centers")) == 2 and not (tmp_path / "out/diagram.csv").exists()
    (tmp_path / "out/centers.csv").write_text("mine")
    assert "edited" in cluster(PAIRS, "-c 3", status=2)
    assert (tmp_path / "out/centers.csv").read_text() == "mine" and "membership_2" not in read("memberships")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (PAIRS, "--columns x,enrgy", "Did you mean 'energy'"),
        (PAIRS, "--columns note", "note"),
        (PAIRS.replace("102", "1O2"), "", "1O2"),
        (PAIRS.replace("102", "-1"), "--weights x", "row 5"),
        ("a,b\nx,y\nz,w\n", "", "no column of numbers"),
        ("1,2\n3,4\n5,9\n", "", "--names"),
        (PAIRS, "-c 5", "only 4"),
        (PAIRS, "-c 0", "whole number"),
        (PAIRS, "-c xiebeni", "Did you mean 'xie_beni'"),
        (PAIRS, "-c fuzzy_entropy --method hcm", "xie_beni"),
        (PAIRS, "-c 2 --most 3", "already decides"),
        (PAIRS, "--method fcn", "Did you mean 'fcm'"),
        (PAIRS, "--fuzzifier nan", "above 1"),
        (PAIRS, "--level 0.5", "--method equivalence"),
        (PAIRS, "--method equivalence --level 2", "from 0 to 1"),
        (PAIRS, "--method equivalence --similarity max_min --scale zscore", "minmax"),
        (PAIRS, "--decimal dot", "point"),
        (PAIRS, "--encoding nonesuch", "nonesuch"),
        (PAIRS, "--format bmp", "not a figure format"),
        (PAIRS, "--out t.csv", "cannot write"),
    ],
)
def test_bad_input_gets_a_message_and_writes_nothing(cluster, tmp_path, text, options, message):
    assert message in cluster(text, options, status=2)
    assert [path.name for path in tmp_path.iterdir()] == ["t.csv"]
