"""A RoBERTa-base forward pass, set up to be as fast as it can on a CPU without quantising."""

from collections.abc import Sequence

import torch
from transformers import AutoModel, AutoTokenizer

CHECKPOINT = "FacebookAI/roberta-base"
WINDOW, BATCH = 128, 12


class Roberta:
    def __init__(self, dtype: torch.dtype = torch.bfloat16) -> None:
        torch.set_num_threads(1)
        self.tokenizer = AutoTokenizer.from_pretrained(CHECKPOINT)
        self.model = AutoModel.from_pretrained(CHECKPOINT, add_pooling_layer=False, dtype=dtype).eval()

    def __call__(self, texts: Sequence[str]) -> None:
        """Texts are packed into full windows, so no time goes to padding."""
        pieces = torch.tensor(
            [piece for ids in self.tokenizer(list(texts), verbose=False)["input_ids"] for piece in ids]
        )
        whole = len(pieces) // WINDOW * WINDOW
        for batch in [*pieces[:whole].view(-1, WINDOW).split(BATCH), pieces[None, whole:]]:
            if batch.numel():
                with torch.inference_mode():
                    self.model(input_ids=batch)
