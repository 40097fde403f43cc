import numpy as np
import pytest

from wrsn import InputError, Mamdani

TWO = {"low": (0, 0, 1), "high": (0, 1, 1)}


def test_by_hand():
    # Two boxes, with their middles at 1 and 5, cut off at 0.75 and 0.25.
    rules = Mamdani(
        {"x": TWO}, {"left": (0, 0, 2, 2), "right": (4, 4, 6, 6)}, {"low": "left", "high": "right"}
    )
    assert rules(x=[[0.25, -7, np.inf]]) == pytest.approx(np.array([[2, 1, 5]]))
    assert rules(x=0.5).shape == () and rules(x=[]).shape == (0,)


@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_scikit_fuzzy(seed):
    from skfuzzy import control, trapmf

    rng, universe = np.random.default_rng(seed), np.linspace(0, 10, 2001)

    def terms():
        inner = np.sort(rng.integers(1, 100, (3, 4)), axis=1) / 10
        return {"low": (0, 0, inner[0, 0], 10), "middle": tuple(inner[1]), "high": (0, inner[2, 3], 10, 10)}

    named = {"a": terms(), "b": terms(), "out": terms()}
    names = list(named["a"])
    table = {(a, b): str(rng.choice(names)) for a in names[:2] for b in names} | {("high", None): "low"}
    theirs = {
        name: (control.Consequent if name == "out" else control.Antecedent)(universe, name) for name in named
    }
    for name, variable in theirs.items():
        for term, corners in named[name].items():
            variable[term] = trapmf(universe, corners)
    rules = [
        control.Rule(theirs["a"][a] & theirs["b"][b] if b else theirs["a"][a], theirs["out"][out])
        for (a, b), out in table.items()
    ]
    simulation, values, expected = (
        control.ControlSystemSimulation(control.ControlSystem(rules)),
        rng.uniform(0, 10, (2, 12)),
        [],
    )
    for a, b in values.T:
        simulation.inputs({"a": a, "b": b})
        simulation.compute()
        expected.append(simulation.output["out"])
    ours = Mamdani({"a": named["a"], "b": named["b"]}, named["out"], table)
    assert ours(a=values[0], b=values[1]) == pytest.approx(expected, abs=2e-3)  # theirs is on a grid


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Mamdani({"x": {"low": (1, 0, 2)}}, TWO, {}), "inputs.x.low.*no triangle"),
        (lambda: Mamdani({"x": TWO}, TWO, {"lwo": "high"}), "no term 'lwo'"),
        (lambda: Mamdani({"x": TWO, "y": TWO}, TWO, {"low": "high"}), "each of x and y"),
        (lambda: Mamdani({"x": TWO}, TWO, {"low": "high"})(y=0), "Give x"),
        (lambda: Mamdani({"x": TWO}, TWO, {"low": "high"})(x=[0, 1]), "no rule holds for x = 1"),
        (lambda: Mamdani({"x": TWO}, TWO, {"low": "high"})(x=np.nan), "no NaN"),
    ],
)
def test_bad_input_is_refused(make, words):
    with pytest.raises(InputError, match=words):
        make()
