import json
import os
import re
import shutil
import socket
from pathlib import Path

import pytest
from click.testing import CliRunner

from chalknote.bundle import DEFAULT_BUNDLE, GRAPH, MANIFEST, TOKENIZER
from chalknote.cli import main

GOAL = "I want to get better at fractions by Friday"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def one_line_error(result):
    assert result.exit_code == 1
    assert result.stderr.count("\n") == 1
    return result.stderr


def test_check_says_the_verdict_in_words():
    output = run("check", GOAL).stdout
    for line in (
        "Specific: not yet",
        "Time-bound: yes",
        "To sharpen: “get better”",
        "attainable and relevant",
    ):
        assert line in output
    assert "Topic: ESS1 Space" in run("check", "Why does the Moon have phases?").stdout


def test_check_json_is_the_annotators_answer(annotator):
    assert json.loads(run("check", GOAL, "--json").stdout) == annotator.annotate(GOAL)


def test_check_shows_no_verdict_for_a_goal_that_needs_care():
    output = run("check", "I will eat 300 calories a day until Friday").stdout
    assert "adult" in output
    assert "Specific" not in output


def test_text_past_the_limit_is_refused():
    assert "too long" in one_line_error(run("check", "a" * 10_001))


def test_the_code_is_kept_for_the_user_alone():
    code = run("code", "--port", 9000).stdout
    assert re.fullmatch(r"9000-[0-9a-f]{32}\n", code)
    assert run("code").stdout == code.replace("9000-", "8737-")
    if os.name == "posix":
        assert (Path(os.environ["CHALKNOTE_HOME"]) / "secret").stat().st_mode & 0o077 == 0


def test_a_taken_port_says_what_to_do():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in one_line_error(run("serve", "--no-open", "--port", taken.getsockname()[1]))


def test_a_missing_bundle_says_what_to_do(tmp_path):
    assert "leave out --model" in one_line_error(run("check", GOAL, "--model", tmp_path / "none"))


@pytest.mark.parametrize("name", [GRAPH, TOKENIZER, MANIFEST])
def test_a_damaged_bundle_names_the_file(tmp_path, name):
    folder = shutil.copytree(DEFAULT_BUNDLE, tmp_path / "model")
    (folder / name).write_bytes((folder / name).read_bytes()[:500])
    assert name in one_line_error(run("check", GOAL, "--model", folder))


def test_a_newer_bundle_asks_for_an_update(tmp_path):
    (tmp_path / MANIFEST).write_text('{"format": 99}')
    assert "Update Chalknote" in one_line_error(run("check", GOAL, "--model", tmp_path))
