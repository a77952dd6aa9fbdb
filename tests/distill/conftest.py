import json
import string

import pytest
from click.testing import CliRunner

torch = pytest.importorskip("torch", reason="needs the distill extra")

from transformers import BertConfig, BertModel, BertTokenizerFast  # noqa: E402

from chalknote_distill import corpus  # noqa: E402
from chalknote_distill.cli import main  # noqa: E402
from chalknote_distill.corpus import OWN_CORPUS  # noqa: E402

RECIPE = """
name = "tiny"
window = 32

[[teachers]]
name = "first"
encoder = {encoder}
epochs = 2
learning_rate = 1e-3
dropout = 0.1

[[teachers]]
name = "second"
encoder = {encoder}
frozen_layers = 1
epochs = 0.5
learning_rate = 1e-3

[student]
encoder = {encoder}
vocabulary = 80
recombined = 40
recombined_questions = {{ "*" = 20 }}
rounds = [
    {{ heads = 3, feed_forward = 48, epochs = 0.5, learning_rate = 1e-3 }},
    {{ heads = 2, feed_forward = 32, epochs = 1, learning_rate = 1e-3, softened = {{ concepts = 1 }} }},
]

[export]
drift_limit = 0.2
"""


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    letters = string.ascii_lowercase + string.digits
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters), *".,?"]
    tokens += "the will want goal what which why friday".split()
    (folder / "vocab.txt").write_text("\n".join(tokens))
    BertTokenizerFast(str(folder / "vocab.txt")).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=len(tokens), **shape)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_recipe(tmp_path_factory, tiny_encoder):
    path = tmp_path_factory.mktemp("recipe") / "tiny.toml"
    path.write_text(RECIPE.format(encoder=json.dumps(str(tiny_encoder))))
    return path


@pytest.fixture(scope="session")
def tiny_data(tmp_path_factory):
    """A few of the project's own rows, split into training and evaluation text."""
    folder = tmp_path_factory.mktemp("data")
    for name in ("goals-written", "questions-exam", "other-background"):
        lines = (OWN_CORPUS / "train" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
        held_out = [json.dumps(json.loads(line) | {"source": "held-out"}) for line in lines[60:90]]
        for part, chosen in (("train", lines[:60]), ("dev", held_out)):
            (folder / part).mkdir(exist_ok=True)
            (folder / part / f"{name}.jsonl").write_text("\n".join(chosen), encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def distill(tiny_recipe, tiny_data):
    def invoke(stage, folder, *more, recipe=tiny_recipe, succeeds=True):
        arguments = [stage, "--recipe", recipe, "--run", folder, *more]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(corpus, "OWN_CORPUS", tiny_data)
            result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert (result.exit_code == 0) == succeeds, result.output
        return result.output

    return invoke


@pytest.fixture(scope="session")
def finished(distill, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    for stage, *more in (["corpus"], ["teacher"], ["student"], ["student", "--no-teacher"], ["export"]):
        distill(stage, folder, *more)
    distill("evaluate", folder, "-o", folder / "out")
    return folder
