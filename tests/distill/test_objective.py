import pytest
import torch

from chalknote.tokens import Splitter
from chalknote_distill.losses import probabilities, softened_loss
from chalknote_distill.network import Network
from chalknote_distill.objective import Objective
from chalknote_distill.rows import Row
from chalknote_distill.targets import HEADS, OUTPUTS, Encoder, collate
from chalknote_distill.vocabulary import prune_vocabulary

GOAL = {"id": "g", "text": "swim daily", "kind": "goal", "specific": True, "time_bound": False}


@pytest.fixture(scope="module")
def tokenizer(tiny_encoder):
    return prune_vocabulary(str(tiny_encoder), [], 80)


@pytest.fixture(scope="module")
def encode(tokenizer):
    return Encoder(Splitter(tokenizer), 32)


def test_a_disputed_label_teaches_one_half_and_marks_no_evidence(encode):
    spans = [{"role": "measure", "start": 5, "end": 10}]
    goal = encode(Row(**GOAL, measurable=True, spans=spans, disputed=["measurable"]))
    assert goal.target[HEADS["facets"]].tolist() == [1, 0.5, 0]
    assert goal.evidence_weight.any(0).tolist() == [False, True, True]
    question = encode(Row(id="q", text="Why?", concepts=["cause_effect"], disputed=["patterns"]))
    assert question.target[HEADS["concepts"]].tolist() == [0.5, 1, 0, 0, 0, 0, 0]


def test_a_nudge_makes_a_row_harder_but_only_in_training(tiny_encoder, tokenizer, encode):
    torch.manual_seed(0)
    network = Network.pretrained(str(tiny_encoder), tokenizer)
    examples = [encode(Row(**GOAL, measurable=True))]
    plain, nudged = (Objective(network, examples, nudge=size) for size in (0, 0.01))
    batch = collate(examples)
    assert nudged.train()(batch) > plain.train()(batch)
    assert all(parameter.grad is None for parameter in network.parameters())
    assert nudged.eval()(batch) == plain.eval()(batch)


def test_softening_draws_the_named_heads_to_the_teachers_logits_even_where_both_say_no():
    theirs = torch.full((1, OUTPUTS), -5.0)
    batch = {"verdict": probabilities(theirs), "trust": torch.ones(1, OUTPUTS)}

    def slope(logits, batch):
        logits = logits.clone().requires_grad_()
        return torch.autograd.grad(softened_loss(logits, batch, {"concepts": 1}), logits)[0][0]

    assert slope(theirs, batch).abs().max() < 1e-4
    pull = slope(theirs - 4, batch)
    assert (pull[HEADS["concepts"]] < -0.1).all()
    assert not pull[: HEADS["concepts"].start].any()
    assert not slope(theirs - 4, batch | {"trust": torch.zeros(1, OUTPUTS)}).any()
    assert slope(theirs, batch | {"verdict": torch.eye(OUTPUTS)[-1:]}).isfinite().all()
