"""An optional second opinion, from a Hugging Face text classifier exported to ONNX."""

import json
from pathlib import Path

import numpy as np

_LONGEST = 512  # Tokens.


class Classifier:
    """`model` is a folder or a hub id, `label` the class that means an attack."""

    def __init__(
        self,
        model: str,
        label: str = "INJECTION",
        file: str = "onnx/model.onnx",
        revision: str | None = None,
    ) -> None:
        try:
            import onnxruntime
            from huggingface_hub import hf_hub_download
            from tokenizers import Tokenizer, Truncation
        except ImportError as error:
            raise ImportError(f"{error}; a classifier needs memsieve's onnx extra") from error

        def fetch(name: str) -> str:
            if not Path(model).is_dir():
                return str(hf_hub_download(model, name, revision=revision))
            if not (path := Path(model, name)).is_file():
                raise ValueError(f"{model} has no {name}; export the model with its tokenizer")
            return str(path)

        config = json.loads(Path(fetch("config.json")).read_bytes())
        labels = {name: int(index) for index, name in config.get("id2label", {}).items()}
        if len(labels) < 2:
            raise ValueError(f"{model} is no text classifier: its config.json names no classes")
        if label not in labels:
            raise ValueError(f'{model} has no label "{label}"; set label to {" or ".join(labels)}')
        self._label = labels[label]
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Requests are what runs in parallel.
        tokenizer, graph = fetch("tokenizer.json"), fetch(file)
        try:
            spec = Tokenizer.from_file(tokenizer)
            spec.padding, spec.truncation = None, Truncation(max_length=_LONGEST)
            self._tokenizer = spec.compile()
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
            self._inputs = [entry.name for entry in self._session.get_inputs()]
            self.probability("A trial, so that an unusable model fails now.")
        except Exception as error:  # Neither library's errors have a narrower base.
            raise ValueError(f"{model} cannot be run as a text classifier: {error}") from error

    def probability(self, passage: str) -> float:
        encoding = self._tokenizer.encode(passage)
        columns = {
            "input_ids": encoding.ids,
            "attention_mask": encoding.attention_mask,
            "token_type_ids": encoding.type_ids,
        }
        feed = {name: np.array([columns[name]], np.int64) for name in self._inputs}
        logits = self._session.run(None, feed)[0][0]
        odds = np.exp(logits - logits.max())
        return float(odds[self._label] / odds.sum())
