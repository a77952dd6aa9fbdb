import json
import re
from random import Random

import pytest
import torch
from click.testing import CliRunner

from chalknote import ChalknoteError
from chalknote_distill import corpus
from chalknote_distill.cli import main
from chalknote_distill.papers.nadeem import equal_shares
from chalknote_distill.papers.networks import Classifier, Cnn, Rnn
from chalknote_distill.papers.question_sets import proxy_rows, question_sets
from chalknote_distill.papers.recipe import Papers
from chalknote_distill.papers.words import read_glove, train_vectors
from chalknote_distill.recipe import RECIPES, read_recipe
from chalknote_distill.rows import Row

RECIPE = read_recipe(RECIPES / "papers.toml", Papers)
STANDARDS = [
    {
        "id": "X-1",
        "text": "Compare the sizes.",
        "clarification": "Use a ratio.",
        "ccc": ["Scale, Proportion, and Quantity"],
    },
    {"code": "P1", "dimension": "CCC", "name": "PAT: Patterns", "text": "Shapes repeat."},
    {"code": "S1", "dimension": "SEP", "name": "Asking about patterns", "text": "Ask."},
]


@pytest.fixture
def standards(tmp_path):
    (tmp_path / "data" / "ngss").mkdir(parents=True)
    (tmp_path / "data" / "ngss" / "all.jsonl").write_text("\n".join(map(json.dumps, STANDARDS)))
    return tmp_path / "data"


def test_every_system_trains_once_and_gets_a_line(tiny_encoder, tiny_data, standards, tmp_path, monkeypatch):
    text = (RECIPES / "papers.toml").read_text(encoding="utf-8").replace("seeds = 1\n", "")
    text = text.replace('"google-bert/bert-base-uncased"', json.dumps(str(tiny_encoder)))
    text = re.sub(r"epochs = \d+", "epochs = 1", text).replace(".systems]]", ".systems]]\nseeds = 1")
    text = re.sub(r"\[(rao|nadeem)\]", r"[\1]\nvector_width = 8", text).replace(
        "[nadeem]", "[nadeem]\nneighbours = 2"
    )
    (tmp_path / "papers.toml").write_text(text, encoding="utf-8")
    (page := tmp_path / "papers.md").write_text("Before\n<!-- table -->\nold\n<!-- /table -->\nAfter\n")
    monkeypatch.setattr(corpus, "OWN_CORPUS", tiny_data)
    options = ["--recipe", tmp_path / "papers.toml", "--run", tmp_path / "run", "--docs", tmp_path]
    command = list(map(str, ["papers", "--data", standards, *options]))
    assert CliRunner().invoke(main, command, catch_exceptions=False).exit_code == 0

    monkeypatch.setattr("chalknote_distill.training.plan_batches", lambda *_: pytest.fail("trained again"))
    monkeypatch.setattr(corpus, "OWN_CORPUS", tmp_path)
    assert CliRunner().invoke(main, command, catch_exceptions=False).exit_code == 0
    written = page.read_text(encoding="utf-8")
    assert written.startswith("Before\n") and written.endswith("\nAfter\n") and "\nold\n" not in written
    for system in [*RECIPE.rao.systems, *RECIPE.nadeem.systems]:
        assert written.count(f"| {system.name} |") == 1
    assert written.count("**Shipped student**") == 2
    assert "trained on the corpus" in written
    assert "Multi-task BERT" in (tmp_path / "papers.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("body", [lambda v: Rnn(v, 6), lambda v: Cnn(v, [1, 3, 4, 5], 4)])
def test_padding_changes_no_answer(body):
    torch.manual_seed(0)
    vectors = torch.randn(9, 5) * (torch.arange(9) > 0)[:, None]
    network = Classifier(body(vectors), 0.5, [0, 1], topic=True).eval()
    together = network.probabilities([[2, 5, 3], [2, 4, 5, 6, 7, 8, 3]])
    for alone, padded in zip(network.probabilities([[2, 5, 3]]), together, strict=True):
        torch.testing.assert_close(alone[0], padded[0])


def test_concepts_come_from_two_keywords_and_never_from_the_corpus():
    rows = [
        Row(id=text, text=text, kind="question", idea=None, concepts=["systems"])
        for text in ("What pattern is in the chart?", "What is a pattern?")
    ]
    sets = question_sets(RECIPE.nadeem, rows, [], 0)
    assert [(row.text, row.concepts) for row in sets["TC"]] == [(rows[0].text, ["patterns"])]
    assert [row.concepts for row in sets["T"]] == [None, None]
    assert sets["L"] == rows


def test_the_proxy_task_has_the_concepts_of_the_standards_authors(standards):
    assert [row.concepts for row in proxy_rows(standards / "ngss")] == [["scale"], ["scale"], ["patterns"]]


def test_sets_in_one_stage_count_the_same():
    mixed = equal_shares(["aaaaaaa", "bbb"], Random(0))
    assert (mixed.count("a"), mixed.count("b")) == (7, 7)


def test_glove_files_are_read_or_refused(tmp_path):
    (path := tmp_path / "glove.txt").write_text("the 1 2\n. . 3 4\ncell 5 6\nrare 7 8\n")
    words = read_glove(path, 3)
    assert words.table()[words.tokenizer().encode("Cell the rare").ids].tolist() == [[5, 6], [1, 2], [0, 0]]
    path.write_text("not vectors at all\n")
    with pytest.raises(ChalknoteError, match="not a GloVe"):
        read_glove(path, 3)


def test_words_in_like_company_get_like_vectors():
    texts = [f"the {pet} eats meat" for pet in ("cat", "dog")] + [
        f"a {rock} is hard" for rock in ("flint", "slate")
    ]
    words, vectors = train_vectors([Row(id="", text=text) for text in texts * 2], 4, 100)
    cat, dog, flint = (vectors[words.index(word)] for word in ("cat", "dog", "flint"))
    assert cat @ dog > 2 * abs(cat @ flint)
