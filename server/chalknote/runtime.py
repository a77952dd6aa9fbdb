"""The one place that starts onnxruntime, so that it is always private and idle when idle."""

import os
from pathlib import Path

# onnxruntime reads this as it is imported, and otherwise sends telemetry.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

onnxruntime.disable_telemetry_events()


def open_session(graph: Path) -> onnxruntime.InferenceSession:
    """Load a graph to run on the calling thread alone."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])
