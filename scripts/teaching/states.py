"""What a frozen transformer makes of a text. The only part of teaching that needs torch."""

import hashlib
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer

WINDOW_PIECES = 510  # and a mark at each end
DEPTHS = (0.6, 0.83)  # the last layers serve the transformer's own task


class Reader:
    """Reading takes most of the time and needs no labels, so its results are kept in the `cache` folder."""

    def __init__(self, checkpoint: str, cache: Path) -> None:
        self.checkpoint, self.cache = checkpoint, cache
        self.tokenizer = AutoTokenizer.from_pretrained(checkpoint)
        self.model = AutoModel.from_pretrained(checkpoint, add_pooling_layer=False, dtype=torch.bfloat16).eval()
        self.layers = [round(depth * self.model.config.num_hidden_layers) for depth in DEPTHS]
        self.model.encoder.layer = self.model.encoder.layer[: self.layers[-1]]
        cache.mkdir(parents=True, exist_ok=True)

    def read(self, text: str, starts: NDArray) -> NDArray:
        """The state of the word piece at each of the character offsets, or else of the next one."""
        pieces = self.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        path = self.cache / hashlib.sha256((self.checkpoint + text).encode()).hexdigest()[:32]
        if not path.exists():
            with NamedTemporaryFile(dir=self.cache, delete=False) as file:
                numpy.save(file, self._read_pieces(pieces["input_ids"]))
            Path(file.name).replace(path)
        return numpy.load(path)[numpy.searchsorted([end for _, end in pieces["offset_mapping"]], starts, "right")]

    @torch.no_grad()
    def _read_pieces(self, pieces: Sequence[int]) -> NDArray:
        """In windows of one length. The last row, of the end mark, serves white space at the end of the text."""
        count = max(1, -(-len(pieces) // WINDOW_PIECES))
        rows = []
        for start, end in pairwise(len(pieces) * number // count for number in range(count + 1)):
            ids = [self.tokenizer.cls_token_id, *pieces[start:end], self.tokenizer.sep_token_id]
            # Few shapes, so few kernels to build.
            padded = torch.tensor([ids + [self.tokenizer.pad_token_id] * (-len(ids) % 16)])
            mask = torch.arange(padded.shape[1])[None] < len(ids)
            states = self.model(input_ids=padded, attention_mask=mask, output_hidden_states=True).hidden_states
            summed = torch.stack([states[layer][0].float() for layer in self.layers]).sum(0)
            rows.append(summed[1 : len(ids) - (end < len(pieces))])
        return torch.cat(rows).half().numpy()
