"""From labelled text to a model bundle: corpus, teacher, student, int8 ONNX, evaluation."""
