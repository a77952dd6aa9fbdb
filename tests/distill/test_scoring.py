import numpy as np
import pytest
import torch
from sklearn.metrics import f1_score

from chalknote.tokens import Splitter
from chalknote_distill.losses import text_loss
from chalknote_distill.metrics import calibration_error, macro_f1, share
from chalknote_distill.rows import Row
from chalknote_distill.targets import HEADS, OUTPUTS, Encoder, collate
from chalknote_distill.thresholds import best_threshold, sure_threshold
from chalknote_distill.vocabulary import prune_vocabulary


def test_macro_f1_agrees_with_scikit_learn():
    predicted, truth = np.random.default_rng(0).random((2, 200, 7)) < 0.3
    figure = macro_f1(predicted.tolist(), truth.tolist())
    assert figure.value == pytest.approx(f1_score(truth, predicted, average="macro"))
    assert figure.low < figure.value < figure.high


def test_a_perfect_share_still_has_an_interval():
    assert share([True] * 10)[:3] == pytest.approx((1, 0.722, 1), abs=1e-3)


def test_calibration_error_is_the_gap_between_confidence_and_outcome():
    assert calibration_error([[(0.95, True)], [(0.95, False)]]).value == pytest.approx(0.45)


def test_thresholds_fall_between_the_classes():
    assert 0.3 < best_threshold([0.2] * 50 + [0.8] * 50, [False] * 50 + [True] * 50) < 0.7
    assert sure_threshold([0.99, 0.9, 0.8, 0.7], [True, True, False, True]) == 0.9


def test_calibrated_scores_alone_give_a_threshold_of_half_their_best_f1():
    scores = [n / 1000 for n in range(1000)]
    best_f1 = 3 - 5**0.5
    assert best_threshold(scores, truth=scores) == pytest.approx(best_f1 / 2, abs=0.02)


def test_a_head_learns_only_from_rows_that_have_its_label(tiny_encoder):
    encode = Encoder(Splitter(prune_vocabulary(str(tiny_encoder), [], 80)), 32)
    goal = Row(id="g", text="swim", kind="goal", specific=True, measurable=False, time_bound=False)
    logits = torch.zeros(2, OUTPUTS, requires_grad=True)
    text_loss(logits, collate([encode(goal), encode(Row(id="s", text="cells", idea="LS1.A"))])).backward()
    moved = [{head for head, at in HEADS.items() if row[at].any()} for row in logits.grad]
    assert moved == [{"kind", "facets", "care"}, {"idea"}]
