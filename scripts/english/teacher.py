"""RoBERTa-base as a nugget tagger. Offline only: it needs torch and transformers, which the package does not."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import spacy
import torch
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup

from spacy_event_nugget.records import Document, Nugget
from spacy_event_nugget.rich_ere import REALIS_VALUES, TYPES

CHECKPOINT = "FacebookAI/roberta-base"
WINDOW_PIECES = 112
BATCH_PIECES = 1300
FROZEN_LAYERS = 4


class Window(NamedTuple):
    """Whole sentences of one document, as word pieces."""

    document: int
    pieces: list[int]
    words: list[tuple[int, int, int]]  # first piece, start and end character


class Teacher(torch.nn.Module):
    """For each word: a logit per type, a realis per type, and whether it continues the trigger before it."""

    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(CHECKPOINT)
        self.encoder = AutoModel.from_pretrained(
            CHECKPOINT,
            add_pooling_layer=False,
            # On a CPU, dropout and fused attention cost a quarter of the training time.
            attention_probs_dropout_prob=0.0,
            hidden_dropout_prob=0.0,
            attn_implementation="eager",
        )
        for part in (self.encoder.embeddings, self.encoder.encoder.layer[:FROZEN_LAYERS]):
            part.requires_grad_(False)
        width = self.encoder.config.hidden_size
        self.types = torch.nn.Linear(width, len(TYPES) + 1)
        self.realis = torch.nn.Linear(width, (len(TYPES) + 1) * len(REALIS_VALUES))
        torch.nn.init.constant_(self.types.bias, -6.0)

    def forward(self, batch: Sequence[Window]) -> tuple[torch.Tensor, torch.Tensor]:
        padding = self.tokenizer.pad_token_id
        length = -(-max(len(window.pieces) for window in batch) // 8) * 8  # few shapes, so few kernels to build
        ids = torch.tensor([window.pieces + [padding] * (length - len(window.pieces)) for window in batch])
        with torch.autocast("cpu", dtype=torch.bfloat16):
            states = self.encoder(input_ids=ids, attention_mask=ids != padding).last_hidden_state
        firsts = [row * length + word[0] for row, window in enumerate(batch) for word in window.words]
        words = states.flatten(0, 1)[firsts].float()
        realis = self.realis(words).view(len(words), -1, len(REALIS_VALUES))
        return self.types(words), realis[:, :-1] + realis[:, -1:]

    def cut_windows(self, texts: Sequence[str]) -> list[Window]:
        nlp = spacy.blank("en")
        nlp.add_pipe("sentencizer")
        first, last = self.tokenizer.bos_token_id, self.tokenizer.eos_token_id
        windows = []
        for number, doc in enumerate(nlp.pipe(texts)):
            spelled = [(" " if not t.i or doc[t.i - 1].whitespace_ else "") + t.text for t in doc]
            pieces = [p[:8] for p in self.tokenizer(spelled, add_special_tokens=False)["input_ids"]] if doc else []
            window = Window(number, [first], [])
            for token in doc:
                coming = sum(map(len, pieces[token.i : token.sent.end])) if token.is_sent_start else 0
                if window.words and len(window.pieces) + max(coming, len(pieces[token.i])) >= WINDOW_PIECES:
                    windows.append(window._replace(pieces=[*window.pieces, last]))
                    window = Window(number, [first], [])
                window.words.append((len(window.pieces), token.idx, token.idx + len(token)))
                window.pieces.extend(pieces[token.i])
            if window.words:
                windows.append(window._replace(pieces=[*window.pieces, last]))
        return windows

    def fit(self, documents: Sequence[Document], epochs: int) -> Iterator[float]:
        """Train, and yield each epoch's loss."""
        windows = self.cut_windows([document.text for document in documents])
        groups = [
            {"params": [p for p in self.encoder.parameters() if p.requires_grad], "lr": 8e-5},
            {"params": [*self.types.parameters(), *self.realis.parameters()], "lr": 1.5e-3},
        ]
        optimizer = torch.optim.AdamW(groups, weight_decay=0.01, betas=(0.9, 0.98), fused=True)
        steps = epochs * len(_batches(windows))
        schedule = get_linear_schedule_with_warmup(optimizer, steps // 20, steps)
        for _ in range(epochs):
            self.train()
            total = 0.0
            batches = _batches(random.sample(windows, len(windows)))
            for batch in random.sample(batches, len(batches)):
                types, realis = self(batch)
                true_types, true_realis = _targets(batch, documents)
                loss = functional.binary_cross_entropy_with_logits(types, true_types, reduction="sum")
                loss += functional.cross_entropy(realis.flatten(0, 1), true_realis.flatten(), reduction="sum")
                (loss / 100).backward()
                torch.nn.utils.clip_grad_norm_(self.parameters(), 1.0)
                optimizer.step()
                schedule.step()
                optimizer.zero_grad()
                total += loss.item()
            yield total

    @torch.no_grad()
    def label(self, texts: Sequence[str], threshold: float) -> list[list[Nugget]]:
        self.eval()
        found: list[list[Nugget]] = [[] for _ in texts]
        for batch in _batches(self.cut_windows(texts)):
            types, realis = self(batch)
            scores = types.sigmoid()
            words = [(window.document, start, end) for window in batch for _, start, end in window.words]
            previous = None
            for label, row in (threshold <= scores[:, :-1].T).nonzero().tolist():
                document, start, end = words[row]
                nuggets = found[document]
                if scores[row, -1] < 0.5:
                    value = REALIS_VALUES[int(realis[row, label].argmax())]
                    nuggets.append(Nugget(start, end, TYPES[label], value, score=round(float(scores[row, label]), 2)))
                    previous = (document, label, row)
                elif previous == (document, label, row - 1) and nuggets[-1].end <= start:
                    nuggets[-1] = nuggets[-1]._replace(end=end)
                    previous = (document, label, row)
        return [sorted(nuggets) for nuggets in found]


def _batches(windows: Sequence[Window]) -> list[list[Window]]:
    batches: list[list[Window]] = [[]]
    for window in sorted(windows, key=lambda window: -(-len(window.pieces) // 8)):
        if (len(batches[-1]) + 1) * -(-len(window.pieces) // 8) * 8 > BATCH_PIECES:
            batches.append([])
        batches[-1].append(window)
    return batches


def _targets(batch: Sequence[Window], documents: Sequence[Document]) -> tuple[torch.Tensor, torch.Tensor]:
    words = [(documents[window.document], start, end) for window in batch for _, start, end in window.words]
    types = torch.zeros(len(words), len(TYPES) + 1)
    realis = torch.full((len(words), len(TYPES)), -100)  # cross_entropy ignores this value
    for row, (document, start, end) in enumerate(words):
        for nugget in document.nuggets:
            if nugget.start < end and start < nugget.end:
                types[row, TYPES.index(nugget.type)] = 1
                types[row, -1] = float(start > nugget.start)
                realis[row, TYPES.index(nugget.type)] = REALIS_VALUES.index(str(nugget.realis))
    return types, realis
