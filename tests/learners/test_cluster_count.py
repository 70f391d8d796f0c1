import subprocess
import sys

import pytest

from fuzzyrules.learners.cluster_count import choose_n


@pytest.mark.parametrize(
    ("accuracies", "chosen"),
    [
        ({2: 1.0, 3: 0.9, 4: 0.9}, 3),
        ({3: 0.9, 4: 0.906}, 4),
        ({5: 0.91, 4: 0.905, 3: 0.9}, 3),
        ({1: 0.4, 2: 0.7}, 2),
    ],
)
def test_a_cluster_must_pay_its_price(accuracies, chosen):
    assert choose_n(accuracies, n_classes=3) == chosen


def test_the_rule_loads_without_the_learners():
    code = (
        "import sys, fuzzyrules.learners.cluster_count;"
        "sys.exit('numba' in sys.modules or 'sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
