"""Score mention pairs with a fine-tuned transformer. Only this module needs the `encoder` extra."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import srsly

from ...batching import batches_of
from ...errors import InputError, UnsuitableError
from ...kernels.arrays import Floats, Ints
from ...learning.optimizer import logger
from ...syntax.paths import Paths
from ...syntax.trees import Trees
from .evidence import Evidence
from .relations import Relations
from .settings import PairTraining

try:
    import torch
    from safetensors.torch import load, save
    from tokenizers import Tokenizer
    from transformers import AutoConfig, AutoModel, AutoTokenizer
except ImportError as error:
    raise UnsuitableError(
        f'An encoder needs {error.name}. Run `pip install "spacy-guspee[encoder]"`.'
    ) from None

MASK = "protein"  # stands for every name
BATCH_WORDS, WIDTH = 400, 256
HEAD_RATE = 10  # times the encoder's


class Encoder:
    """A sentence takes one pass. A pair reads the vectors of its ends and of its path."""

    def __init__(self, transformer: Any, tokenizer: Any, prior: float = 0) -> None:
        self.tokenizer, self.prior = tokenizer, prior
        self.layers = torch.nn.ModuleDict({"transformer": transformer})
        tokenizer.no_padding()
        # Some models keep two positions for themselves.
        tokenizer.enable_truncation(transformer.config.max_position_embeddings - 2)

    @classmethod
    def pretrained(cls, name: str) -> Encoder:
        try:
            tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True)
            return cls(
                AutoModel.from_pretrained(name).float(), tokenizer.backend_tokenizer
            )
        except (OSError, ValueError, AttributeError) as error:
            raise InputError(
                f"Cannot load the encoder {name} ({str(error).splitlines()[0]}). Give the "
                "name of a BERT on the Hugging Face Hub, or a folder that holds one."
            ) from None

    def _add_head(self, n_factors: int) -> None:
        nn, size = torch.nn, self.layers["transformer"].config.hidden_size
        self.layers["parts"] = nn.Linear(size, 4 * WIDTH)
        self.layers["head"] = nn.Sequential(
            nn.Linear(4 * WIDTH, WIDTH),
            nn.GELU(),
            nn.Dropout(0.1),
            nn.Linear(WIDTH, n_factors),
        )

    def _scores(self, trees: Trees, paths: Paths, relations: Relations) -> Any:
        sentences = np.unique(trees.sentences[paths.sources])
        nodes = trees.nodes_of(sentences)
        words = [
            MASK if trees.mention_at[n] >= 0 else trees.words[n] for n in nodes.tolist()
        ]
        ends = trees.sizes(sentences).cumsum().tolist()
        starts = [0, *ends[:-1]]
        listed = [words[start:end] for start, end in zip(starts, ends, strict=True)]
        encodings = self.tokenizer.encode_batch(listed, is_pretokenized=True)
        ids, mask = np.zeros((2, len(listed), max(map(len, encodings))), np.int64)
        # A word is its first piece. One that was cut off reads as its sentence's start.
        pieces = np.arange(len(listed)).repeat(trees.sizes(sentences)) * ids.shape[1]
        for row, (start, encoding) in enumerate(zip(starts, encodings, strict=True)):
            ids[row, : len(encoding)], mask[row, : len(encoding)] = encoding.ids, 1
            for place, word in reversed(list(enumerate(encoding.word_ids))):
                if word is not None:
                    pieces[start + word] = row * ids.shape[1] + place
        with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
            states = self.layers["transformer"](
                torch.from_numpy(ids), torch.from_numpy(mask)
            )[0]
            parts = self.layers["parts"](states.flatten(0, 1)[pieces]).split(
                WIDTH, dim=1
            )
            source, target = (
                parts[n][nodes.searchsorted(end)]
                for n, end in enumerate((paths.sources, paths.targets))
            )
            sides = (
                np.column_stack([paths.tops, side])
                for side in (paths.source_side, paths.target_side)
            )
            passed = []
            for part, side in zip(parts[2:], sides, strict=True):
                tops = side[:, :1]
                filled = np.where(side < 0, tops, side)
                passed.append(part[nodes.searchsorted(filled)].amax(dim=1))
            joined = torch.cat([source * target, source + target, *passed], dim=1)
            factors = self.layers["head"](joined)
        return self.prior + factors.float() @ torch.from_numpy(relations.factors)

    def predict(self, trees: Trees, paths: Paths, relations: Relations) -> Floats:
        scores = np.zeros((len(paths.sources), len(relations)))
        self.layers.eval()
        with torch.inference_mode():
            for rows in _batches(trees, paths):
                scores[rows] = self._scores(
                    trees, paths.select(rows), relations
                ).numpy()
        return scores

    def fit(
        self,
        trees: Trees,
        paths: Paths,
        evidence: Evidence,
        prior: float,
        training: PairTraining,
    ) -> None:
        torch.manual_seed(np.random.randint(1 << 31))
        self.prior = prior
        self._add_head(len(evidence.relations.factors))
        transformer, batches = self.layers["transformer"], list(_batches(trees, paths))
        transformer.get_input_embeddings().requires_grad_(False)
        head = [*self.layers["parts"].parameters(), *self.layers["head"].parameters()]
        groups = [
            {"params": transformer.parameters()},
            {"params": head, "lr": HEAD_RATE * training.encoder_rate},
        ]
        optimizer = torch.optim.AdamW(groups, training.encoder_rate, fused=True)
        steps = training.encoder_passes * len(batches)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min(10 * (step + 1), steps - step) / steps
        )
        self.layers.train()
        for number in range(1, training.encoder_passes + 1):
            total = 0.0
            for rows in map(batches.__getitem__, np.random.permutation(len(batches))):
                scores = self._scores(trees, paths.select(rows), evidence.relations)
                loss, d_scores = evidence.loss(rows, scores.detach().numpy())
                scores.backward(torch.from_numpy(d_scores).float())
                torch.nn.utils.clip_grad_norm_(self.layers.parameters(), 30)
                optimizer.step()
                schedule.step()
                optimizer.zero_grad()
                total += loss
            logger.info(f"Encoder, pass {number}: loss {total:,.2f}")

    def to_bytes(self) -> bytes:
        config = self.layers["transformer"].config.to_json_string(use_diff=False)
        weights = save(
            {
                name: value.contiguous()
                for name, value in self.layers.state_dict().items()
            }
        )
        return bytes(
            srsly.msgpack_dumps([config, self.tokenizer.to_str(), self.prior, weights])
        )

    @classmethod
    def from_bytes(cls, stored: bytes) -> Encoder:
        config, tokenizer, prior, packed = srsly.msgpack_loads(stored)
        transformer, weights = (
            AutoModel.from_config(AutoConfig.for_model(**json.loads(config))),
            load(packed),
        )
        encoder = cls(transformer, Tokenizer.from_str(tokenizer), prior)
        encoder._add_head(len(weights["head.3.bias"]))
        encoder.layers.load_state_dict(weights)
        return encoder


def _batches(trees: Trees, paths: Paths) -> Iterator[Ints]:
    """Group the pairs by sentences of about one length."""
    sentences, firsts, counts = np.unique(
        trees.sentences[paths.sources], return_index=True, return_counts=True
    )
    sizes = trees.sizes(sentences)
    for batch in batches_of(
        np.argsort(sizes, kind="stable").tolist(), BATCH_WORDS, sizes.item
    ):
        yield np.concatenate(
            [np.arange(firsts[n], firsts[n] + counts[n]) for n in batch]
        )
