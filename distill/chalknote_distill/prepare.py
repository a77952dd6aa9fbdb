"""The corpus stage: fix the run's rows and its vocabulary."""

import shutil
from functools import partial
from pathlib import Path

import msgspec

from chalknote.bundle import TOKENIZER
from chalknote_distill.corpus import Corpus
from chalknote_distill.restore import check_restorable
from chalknote_distill.run import Run
from chalknote_distill.training import accelerator
from chalknote_distill.vocabulary import prune_vocabulary


def prepare(run: Run, corpus: Corpus) -> None:
    student, once = run.recipe.student, accelerator().on_main_process

    def write_corpus(folder: Path) -> None:
        (folder / "corpus.json").write_bytes(msgspec.json.encode(corpus))

    def write_vocabulary(folder: Path) -> None:
        texts = [" ".join([row.text, *row.choices]) for row in corpus.train]
        prune_vocabulary(student.encoder, texts, student.vocabulary).save(
            str(folder / TOKENIZER), pretty=False
        )

    run.stage("corpus", corpus, once(write_corpus))
    if bundle := student.bundle:
        check_restorable(bundle.folder, run.recipe.window)
        # The run keeps a copy of the whole bundle, which its own result may come to replace.
        copy = partial(shutil.copytree, bundle.folder, dirs_exist_ok=True)
        run.stage("vocabulary", student.encoder, once(copy))
    else:
        # More rows leave the vocabulary as it is, so that teachers already trained can still teach.
        run.stage("vocabulary", (student.encoder, student.vocabulary), once(write_vocabulary))
