import pytest

from wrsn.errors import InputError
from wrsn.scenario.parsing.yaml import parse_yaml


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("seeds:\xa03", "no-break space"),
        ("seeds\xa0: 3", "no-break space"),
        ("\xa0\xa0seeds: 3", "no-break space"),
        ("network: {nodes: {count:\u202f5}}", "narrow no-break space"),
        ("strategies: [none,\u3000fcm]", "ideographic space"),
        ("\u200bseeds: 3", "zero width space"),
        ("seeds：3", "fullwidth colon"),
    ],
)
def test_a_look_alike_in_the_structure_is_named(line, named):
    with pytest.raises(InputError, match=f"s.yaml, line 2: there is a {named}"):
        parse_yaml(f"name: a\n{line}\n", "s.yaml")


def test_look_alikes_in_values_and_comments_do_no_harm():
    text = '# note:\xa0one\na: 45\xa0m  # b:\xa0c\nb: {c: "d,\xa0e", f: 5\u202fs}\ng: 实验：一,\xa0二\n'
    assert parse_yaml(text, "s.yaml")[0] == {
        "a": "45\xa0m",
        "b": {"c": "d,\xa0e", "f": "5\u202fs"},
        "g": "实验：一,\xa0二",
    }
