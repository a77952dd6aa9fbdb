"""The student before its first round."""

from pathlib import Path

import torch

from chalknote_distill.network import Network
from chalknote_distill.pruning import keep_layers
from chalknote_distill.recipe import START
from chalknote_distill.restore import restore
from chalknote_distill.run import Run
from chalknote_distill.training import accelerator


def start_stage(run: Run) -> Path:
    student = run.recipe.student

    def work(folder: Path) -> None:
        torch.manual_seed(run.recipe.seed)
        if run.starting_bundle:
            network = restore(run.starting_bundle, student.dropout)
        else:
            network = Network.pretrained(student.encoder, run.tokenizer, student.dropout)
        if student.layers is not None:
            keep_layers(network, student.layers)
        network.save(folder)

    inputs = (run.stamp("vocabulary", "corpus"), student.layers, student.dropout, run.recipe.seed)
    return run.stage(START, inputs, accelerator().on_main_process(work))
