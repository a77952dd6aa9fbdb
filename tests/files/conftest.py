from pathlib import Path

import pytest
from click.testing import CliRunner

import chalknote
from chalknote.cli import main
from chalknote.files.documents import Selection
from chalknote.files.reading import read_document


@pytest.fixture(scope="session")
def read():
    def read_file(name, content, subject=None, columns=(), sheets=()):
        data = content.encode() if isinstance(content, str) else content
        return read_document(name, data, Selection(subject, columns, sheets))

    return read_file


@pytest.fixture(scope="session")
def samples():
    return Path(chalknote.__file__).parent / "samples"


@pytest.fixture(scope="session")
def quiz_files():
    folder = Path(__file__).parents[3] / "shared" / "data" / "quiz-files"
    if not folder.is_dir():
        pytest.skip("Other tools' quiz files are not in this checkout.")
    return folder


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command in a folder of its own."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
