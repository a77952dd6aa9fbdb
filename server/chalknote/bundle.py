"""Reading and writing a model bundle: a folder with a graph, a tokenizer and a manifest."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import msgspec

from chalknote.errors import BundleError
from chalknote.manifest import FORMAT, Manifest

DEFAULT_BUNDLE = Path(__file__).parent / "model"
MANIFEST = "manifest.json"
GRAPH = "model.onnx"
TOKENIZER = "tokenizer.json"
SKILLS_GRAPH = "skills.onnx"
SKILLS_TOKENIZER = "skills-tokenizer.json"


class _Version(msgspec.Struct):
    format: int


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest
    #: The manifest's SHA-256. It lists the other files' hashes, so this names the whole bundle.
    hash: str


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _file_names(manifest: Manifest) -> list[str]:
    adapted = (SKILLS_GRAPH, SKILLS_TOKENIZER) if manifest.skills else ()
    return sorted({GRAPH, TOKENIZER, *adapted, *manifest.files})


def damaged(folder: Path, reason: str) -> BundleError:
    remedy = "Reinstall Chalknote" if folder == DEFAULT_BUNDLE else "Copy it again, or leave out --model"
    return BundleError(f"The model in {folder} is missing or damaged ({reason}). {remedy}.")


def read_bundle(folder: Path = DEFAULT_BUNDLE) -> Bundle:
    """Open a bundle, checking each file against the manifest."""
    try:
        source = (folder / MANIFEST).read_bytes()
        version = msgspec.json.decode(source, type=_Version).format
        if version > FORMAT:
            raise BundleError(f"The model in {folder} has the newer format {version}. Update Chalknote.")
        manifest = msgspec.json.decode(source, type=Manifest)
        for name in _file_names(manifest):
            if Path(name).name != name or _sha256(folder / name) != manifest.files.get(name):
                raise damaged(folder, f"{name} is not the file that the manifest lists")
    except OSError as error:
        raise damaged(folder, f"cannot read {Path(error.filename or folder).name}") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise damaged(folder, f"{MANIFEST}: {error}") from error
    return Bundle(folder, manifest, hashlib.sha256(source).hexdigest())


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Seal the files in ``folder`` into a bundle."""
    files = {name: _sha256(folder / name) for name in _file_names(manifest)}
    sealed = msgspec.json.encode(msgspec.structs.replace(manifest, files=files))
    (folder / MANIFEST).write_bytes(msgspec.json.format(sealed) + b"\n")
