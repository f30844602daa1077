import numpy as np
import pytest
from nibmath.kernels import ElasticBank
from nibmath.recognizer.elastic.matcher import WINDOW, Matcher
from nibmath.recognizer.ink import Stroke

torch = pytest.importorskip("torch", reason="training needs PyTorch")

from nibmath.training.elastic_prototypes import Example, _elastic_distances, learn_prototypes  # noqa: E402

CORNERS = {"up": [(0, 1), (0.5, 0), (1, 1)], "down": [(0, 0), (0.5, 1), (1, 0)], "step": [(0, 0), (0, 1), (1, 1)]}


def test_training_measures_what_the_kernel_does():
    queries, prototypes = np.random.default_rng(0).uniform(-1, 1, (2, 6, 32, 4)).astype(np.float32)
    bank = ElasticBank(prototypes, WINDOW, "float")
    expected = [bank.distances(query)[number] for number, query in enumerate(queries)]
    np.testing.assert_allclose(_elastic_distances(queries, torch.tensor(prototypes)), expected, rtol=1e-4)


def test_any_alphabet_can_be_learned():
    random = np.random.default_rng(0)
    examples = [
        Example(label, [Stroke(corners + random.normal(0, 0.06, (3, 2)))])
        for label, corners in CORNERS.items()
        for _ in range(40)
    ]
    matcher = Matcher(learn_prototypes(examples, dict.fromkeys(CORNERS, 1.0), 2, random))
    assert matcher.prototype_count <= len(examples) / 4
    assert [matcher.ranked([Stroke.from_points(corners)])[0].label for corners in CORNERS.values()] == list(CORNERS)
