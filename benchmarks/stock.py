"""The stock alternatives that Chalknote is timed against: each tokenizes a text and runs its encoder."""

from collections.abc import Callable
from pathlib import Path

from chalknote.runtime import open_session

# isort: split
import numpy as np
import torch
from optimum.exporters.onnx import main_export
from optimum.onnxruntime import AutoQuantizationConfig, ORTQuantizer
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
BERT = "google-bert/bert-base-uncased"


def minilm_int8(folder: Path, preset: str) -> Callable[[str], object]:
    """MiniLM-L6 as Optimum exports and quantizes it, run bare, without Optimum's Python around it."""
    if not (folder / "model.onnx").exists():
        main_export(
            MINILM, folder, task="feature-extraction", library_name="transformers", do_validation=False
        )
    graph = folder / f"model_{preset}.onnx"
    if not graph.exists():
        config = getattr(AutoQuantizationConfig, preset)(is_static=False)
        ORTQuantizer(folder / "model.onnx").quantize(config, folder, file_suffix=preset)
    session = open_session(graph)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(512)

    def run(text: str) -> object:
        ids = np.array([tokenizer.encode(text).ids])
        feeds = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return session.run(None, feeds)

    return run


def bert_base() -> Callable[[str], object]:
    torch.set_num_threads(1)
    tokenizer, model = AutoTokenizer.from_pretrained(BERT), AutoModel.from_pretrained(BERT).eval()

    @torch.inference_mode()
    def run(text: str) -> object:
        return model(**tokenizer(text, truncation=True, return_tensors="pt"))

    return run
