import re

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
                patch.setattr("wrsn.cli.clustering.files.figures", lambda outcome: ())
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
    text = "id,cluster,$\\frac$ [/b]\n=1+1,0.5,0\n$\\x$,1,0\nc,9,5\n"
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


def test_its_own_files_are_replaced_and_edited_ones_are_not(cluster, tmp_path):
    cluster(PAIRS, "--method equivalence")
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


TWO_IDS = (
    "index,sensor_id,x\n0,7001,0\n1,9002,1\n2,7003,2\n3,9004,3\n4,7005,7\n5,9006,8\n6,7007,9\n7,9008,10\n"
)


@pytest.mark.parametrize(
    "header", ["index,sensor_id,x", ",sensorId,x", "Unnamed: 0,ID,x", "序号,节点编号,x", "Nr.,id_station,x"]
)
def test_no_column_of_ids_is_a_feature(cluster, header):
    assert "8 rows by x (" in cluster(TWO_IDS.replace("index,sensor_id,x", header), "-c 2")
    assert read("memberships").cluster.tolist() in ([0] * 4 + [1] * 4, [1] * 4 + [0] * 4)


def test_a_measurement_with_a_name_like_an_ids_stays_a_feature(cluster):
    assert "by NO, humid (" in cluster("site_id,NO,humid\n1,0.5,40\n2,0.7,50\n3,9.5,60\n", "-c 2")


def options_in(question):
    return re.findall(r"(?:with|add) (--.*?)(?:, or |\.(?: |$))", " ".join(question.split()))


@pytest.mark.parametrize(
    ("name", "cells"), [("plot", "345678"), ("class", "447799"), ("Sorte", "111222"), ("sick", "010011")]
)
def test_a_count_or_a_class_is_asked_about(cluster, name, cells):
    text = f"x,{name}\n" + "".join(f"{row * row}.5,{cell}\n" for row, cell in enumerate(cells))
    without, confirmed = options_in(cluster(text, "-c 2", status=2))
    assert "rows by x (" in cluster(text, f"-c 2 {without}")
    assert f"rows by x, {name} (" in cluster(text, f"-c 2 {confirmed}")


def test_answers_on_a_scale_are_no_classes(cluster):
    assert "by q1, q2 (" in cluster("q1,q2\n1,2\n2,1\n1,1\n2,2\n", "-c 2")


@pytest.mark.parametrize("form", ["${}", "€ {}", "{} EUR", "{} mW", "{}%"])
def test_a_unit_or_a_currency_in_every_cell_is_taken_off(cluster, form):
    cluster(f"income,x\n{form.format(10)},1.5\n{form.format(30)},2\n", "-c 1")
    assert read("centers").income.tolist() == [20]


def test_money_with_thousands(cluster):
    text = 'site,income\nA,"$1,200"\nB,"-$1,400"\n'
    cluster(text, f"-c 1 {re.search('--decimal point', cluster(text, status=2))[0]}")
    assert read("centers").income.tolist() == pytest.approx([-100])


@pytest.mark.parametrize("odd", ["(3.5)", "<0.1", "2 ± 1", "12k", "$4"])
@pytest.mark.parametrize("other", ["1", "(2)"])
def test_a_column_with_odd_numbers_is_not_dropped_in_silence(cluster, odd, other):
    text = f"x,gain\n1.5,{odd}\n2.5,{other}\n"
    question = cluster(text, "-c 2", status=2)
    assert "row 2, column 'gain'" in question
    assert "left out: gain" in cluster(text, f"-c 2 {options_in(question)[0]}")


def test_numbers_may_head_the_columns(cluster):
    rows = "A,1,2\nB,3,4\n"
    assert "2 rows by 2019, 2020 (" in cluster("region,2019,2020\n" + rows, "-c 1")
    header = options_in(cluster("sample,400,450\n" + rows, status=2))[-1]
    assert "2 rows by 400, 450 (" in cluster("sample,400,450\n" + rows, f"-c 1 {header}")


def test_an_arff_file_is_named_by_its_attributes(cluster):
    text = (
        "% Rows : all\n@RELATION r\n@ATTRIBUTE 'rain mm' REAL\n@attribute k {a,b}\n@DATA\n9,a\n% c\n1,'b'\n"
    )
    assert "2 rows by rain mm (" in cluster(text, "-c 1", name="t.arff")
    coded = text.replace("a,b", "3,7").replace("9,a", "9,3").replace("'b'", "7")
    assert "may stand for classes" in cluster(coded, name="t.arff", status=2)


@pytest.mark.parametrize("gap", ["NA", "", "nan", "--", "#N/A"])
def test_missing_cells_are_refused_however_many_they_are(cluster, gap):
    text = f"site,level,load\na,21.5,1\nb,22,2\nd,{gap},2\ne,{gap},1\nf,{gap},2\n"
    assert "row 4, column 'level'" in cluster(text, status=2)


def test_a_filler_is_asked_about(cluster):
    text = "x\n1\n-9999\n2\n"
    for option, mean in zip(options_in(cluster(text, status=2)), [1.5, -3332], strict=True):
        cluster(text, f"-c 1 {option}")
        assert read("centers").x.tolist() == pytest.approx([mean])
