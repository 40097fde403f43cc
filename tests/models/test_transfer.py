import numpy as np
import pytest

from tests.worlds import RESONANT, small


def test_friis():
    transfer = small(
        {"chargers.transfer": {"model": "friis", "alpha": 36, "beta": 30, "range": 27}}
    ).chargers.transfer_model()
    assert transfer.power(np.array([0, 10, 27, 27.001])) == pytest.approx([0.04, 0.0225, 36 / 3249, 0])


def test_resonant_reaches_until_its_least_useful_power():
    transfer = small({"chargers.transfer": RESONANT}).chargers.transfer_model()
    assert transfer.range == pytest.approx(2.7, abs=1e-3)
    assert transfer.power(np.array([0, 1, transfer.range, 2.71])) == pytest.approx([5, 4.3325, 1, 0])
