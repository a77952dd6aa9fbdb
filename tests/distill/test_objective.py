import pytest
import torch

from chalknote.tokens import Splitter
from chalknote_distill.network import Network
from chalknote_distill.objective import Objective
from chalknote_distill.rows import Row
from chalknote_distill.targets import HEADS, Encoder, collate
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
