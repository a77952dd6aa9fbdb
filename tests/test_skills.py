"""A school's skills through every door, from a second graph as format 1 stored it."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from chalknote import Annotator, BundleError
from chalknote.app import create_app
from chalknote.bundle import DEFAULT_BUNDLE
from chalknote.cli import main
from chalknote.manifest import SkillLabel
from chalknote.skills import read_skills

#: What ``adapt`` added to a bundle, with a tiny encoder. Every later release must read it: never remake it.
STORED = Path(__file__).parent / "fixtures" / "skills-1"
FRACTION, COINS = "What is 2/3 + 1/6?", "Two coins are tossed. What is the probability of two heads?"


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapted")
    manifest, added = (json.loads((own / "manifest.json").read_bytes()) for own in (DEFAULT_BUNDLE, STORED))
    for source in (DEFAULT_BUNDLE, STORED):
        shutil.copytree(source, folder, dirs_exist_ok=True)
    for part in ("files", "labels"):
        manifest[part] |= added[part]
    (folder / "manifest.json").write_text(json.dumps(manifest | {"skills": added["skills"]}))
    return folder


def run(bundle, *arguments):
    result = CliRunner().invoke(main, list(map(str, [*arguments, "--model", bundle])), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.mark.parametrize(
    ("scores", "codes"),
    [([0.2, 0.7, 0.1], "B"), ([0.4, 0.5, 0.1], "BA"), ([0.3, 0.25, 0.45], ""), ([0.3, 0.2, 0.25], "A")],
)
def test_the_best_skill_comes_with_any_close_rival_unless_none_fits(scores, codes):
    labels = [SkillLabel(code, code, "Ours") for code in "AB"]
    assert [skill["code"] for skill in read_skills(scores, labels, 0.33)] == list(codes)


def test_the_helper_gives_skills_and_lists_them(bundle):
    client = create_app(Annotator(bundle), port=8737, secret="ab" * 16).test_client()
    best = client.post("/v1/annotate", json={"text": FRACTION, "mode": "question"}).json["question"][
        "skills"
    ][0]
    assert 0 < best.pop("score") <= 1
    assert best == {"scheme": "Maths", "code": "NUM.1", "name": "Fractions"}


def test_a_long_question_is_read_in_windows(bundle):
    question = Annotator(bundle).annotate(f"{COINS} " * 30, "question", ["a half", "a quarter"])["question"]
    assert question["skills"][0]["code"] == "DAT.2"


def test_check_says_them(bundle):
    assert "Maths: NUM.1 Fractions" in run(bundle, "check", FRACTION, "--mode", "question")


def test_tables_tags_reports_and_the_q_matrix_hold_them(bundle, tmp_path):
    (bank := tmp_path / "bank.gift").write_text(f"::a::{FRACTION}{{}}\n\n::b::{COINS}{{}}\n")
    run(bundle, "tag", bank, "-o", tmp_path / "out.csv", "--qmatrix", tmp_path / "q.csv")
    table, matrix = (
        list(csv.DictReader((tmp_path / name).read_text("utf-8-sig").splitlines()))
        for name in ("out.csv", "q.csv")
    )
    assert [row["Chalknote skills"].split(";")[0] for row in table] == ["NUM.1", "DAT.2"]
    assert [(row["NUM.1"], row["DAT.2"]) for row in matrix] == [("1", "0"), ("0", "1")]
    for name in ("out.gift", "out.html"):
        run(bundle, "tag", bank, "-o", tmp_path / name)
        assert "DAT.2" in (tmp_path / name).read_text("utf-8-sig")


def test_a_bundle_without_its_second_graph_is_refused(bundle, tmp_path):
    shutil.copytree(bundle, tmp_path / "copy", ignore=shutil.ignore_patterns("skills.onnx"))
    with pytest.raises(BundleError, match=r"skills\.onnx"):
        Annotator(tmp_path / "copy")
