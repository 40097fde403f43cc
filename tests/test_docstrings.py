"""Every exported name documents its arguments and its result in Google's style, and its example runs."""

import dataclasses
import doctest
import inspect
import re

import pytest

import wrsn

PACKAGES = [wrsn, wrsn.analysis, wrsn.clustering, wrsn.learning, wrsn.report]
EXPORTED = {f"{one.__name__}.{name}": getattr(one, name) for one in PACKAGES for name in one.__all__}
FUNCTIONS = [name for name, value in EXPORTED.items() if inspect.isfunction(value)]
CLASSES = [name for name, value in EXPORTED.items() if inspect.isclass(value)]


def described(value):
    """The names before the colons under Args and Attributes."""
    sections = re.findall(r"^(?:Args|Attributes):\n((?: .*\n?)+)", inspect.getdoc(value), re.MULTILINE)
    return set(re.findall(r"\w+", " ".join(re.findall(r"^ {4}(\S.*?):", "".join(sections), re.MULTILINE))))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_describes_its_arguments_and_its_result(name):
    function = EXPORTED[name]
    assert described(function) == set(inspect.signature(function).parameters)
    assert re.search("^(Returns|Yields):$", inspect.getdoc(function), re.MULTILINE)


@pytest.mark.parametrize("name", CLASSES)
def test_a_class_describes_its_fields_or_its_arguments(name):
    kind = EXPORTED[name]
    if dataclasses.is_dataclass(kind):
        wanted = [field.name for field in dataclasses.fields(kind) if not field.name.startswith("_")]
    else:
        wanted = inspect.signature(kind.__init__).parameters if "__init__" in vars(kind) else []
    assert kind.__doc__ and set(wanted) - {"self"} <= described(kind)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("examples")


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_example_runs(name, folder, monkeypatch):
    monkeypatch.chdir(folder)
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(EXPORTED[name]), {}, name, None, 0)
    failed, tried = doctest.DocTestRunner().run(example)
    assert tried and not failed
