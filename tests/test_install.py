"""Chalknote runs when installed outside the checkout, with neither Node nor torch."""

import json
import os
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent

pytestmark = pytest.mark.skipif(not (CHECKOUT / ".git").exists(), reason="needs a git checkout")


def run(*command, **options):
    return subprocess.check_output(list(map(str, command)), encoding="utf-8", **options)


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", folder)
    return folder / ("Scripts" if os.name == "nt" else "bin")


@pytest.mark.parametrize("origin", ["git URL", "wheel"])
def test_an_installed_copy_serves_its_page_and_model(scripts, origin, tmp_path, running_helper):
    python = shutil.which("python", path=scripts)
    source = f"git+{CHECKOUT.as_uri()}"
    if origin == "wheel":
        run("git", "clone", "-q", CHECKOUT, tmp_path / "clone")
        run(sys.executable, "-m", "build", "-o", tmp_path, tmp_path / "clone")
        (source,) = tmp_path.glob("*.whl")
    run(python, "-m", "pip", "uninstall", "-qy", "chalknote")
    run(python, "-m", "pip", "install", "-q", "--no-compile", source)
    assert "torch" not in run(python, "-m", "pip", "list")

    command, no_node = shutil.which("chalknote", path=scripts), {"PATH": str(scripts)}
    answer = run(
        command, "check", "I will read 20 pages by Friday", "--json", cwd=tmp_path, env=os.environ | no_node
    )
    assert json.loads(answer)["goal"]["time_bound"]["met"]
    with running_helper([command], no_node, tmp_path) as (port, _):
        assert b"<script" in urllib.request.urlopen(f"http://127.0.0.1:{port}/").read()

    training = subprocess.run([shutil.which("chalknote-distill", path=scripts), "all"], capture_output=True)
    assert b"needs the distill extra" in training.stderr
    corpus = "from importlib.resources import files; print(*(files('chalknote_corpus') / 'train').iterdir())"
    assert "goals-written.jsonl" in run(python, "-c", corpus, cwd=tmp_path)
