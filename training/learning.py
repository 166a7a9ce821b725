"""Drawing each token toward its sense's definition, and away from its lemma's other senses."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from batches import pack
from material import UNLABELLED, Material
from network import Batch, Network
from torch import Tensor
from torch.nn import functional

DEVICE = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
_MOST_SENSES = 64
_PAIRS = 16
_WARM_UP = 0.05


class Recipe(NamedTuple):
    epochs: float = 1
    rate: float = 1e-3
    sharpness: float = 16  # cosines are multiplied by it before a softmax
    rarity: float = 0.3  # a token weighs its sense's frequency to the minus this power
    # The weights of the losses:
    own_senses: float = 1
    all_senses: float = 0.3
    closeness: float = 0
    pairs: float = 0
    teacher: float = 0
    noise: float = 0


def read(forward: Callable[[Batch], Tensor], batches: list[Batch], marks: int) -> Tensor:
    """Return a row for each mark, of zeros for one that no batch holds."""
    with torch.no_grad(), _mixed_precision():
        vectors = torch.cat([forward(batch).half() for batch in batches])
    found = vectors.new_zeros(marks, vectors.shape[1])
    found[torch.cat([batch.marks for batch in batches])] = vectors
    return found


def definition_vectors(
    base: Path, material: Material, dims: int, relatives: float, words: int
) -> Tensor:
    """Read each definition with a sentence encoder, and lean it toward its relatives'."""
    texts = [
        f"{', '.join(sense.words[:words])}: {sense.definition}" if words else sense.definition
        for sense in material.senses
    ]
    marks = np.array([(number, 0, len(text)) for number, text in enumerate(texts)])
    network = Network(base).to(DEVICE)
    vectors = read(network.pooled, pack(base, texts, marks, DEVICE), len(texts)).float()
    vectors = functional.normalize(vectors, dim=1)
    vectors -= vectors.mean(dim=0)
    axes = torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -dims:]
    own = vectors = functional.normalize(vectors @ axes, dim=1)
    members = torch.tensor([other for sense in material.senses for other in sense.relatives])
    offsets = torch.tensor([0] + [len(sense.relatives) for sense in material.senses]).cumsum(0)
    for _ in range(2):
        around = functional.embedding_bag(members.to(DEVICE), vectors, offsets[:-1].to(DEVICE))
        vectors = functional.normalize(own + relatives * around, dim=1)
    return vectors


class Objective:
    def __init__(
        self, material: Material, targets: Tensor, recipe: Recipe, taught: Tensor | None = None
    ) -> None:
        self._targets, self._recipe, self._taught = targets, recipe, taught
        senses, lemmas = torch.from_numpy(material.marks[:, 3:]).long().to(DEVICE).T
        self._senses, self._lemmas = senses, lemmas
        self._weights = torch.bincount(senses + 1)[senses + 1].float() ** -recipe.rarity
        rivals = np.full((len(material.lemmas), _MOST_SENSES), UNLABELLED)
        for lemma, own in enumerate(material.lemmas):
            rivals[lemma, : len(own)] = own[:_MOST_SENSES]
        self._rivals = torch.from_numpy(rivals).to(DEVICE)
        in_wordnet = [sense.inventory == "wordnet" for sense in material.senses]
        self._in_wordnet = torch.tensor(in_wordnet, device=DEVICE)
        # The latest vector of each mark, since a batch holds few pairs of one lemma's tokens.
        self._latest = torch.zeros(len(senses), targets.shape[1], dtype=torch.half, device=DEVICE)
        self._sorted_lemmas, self._by_lemma = lemmas.sort()

    def __call__(self, vectors: Tensor, marks: Tensor) -> Tensor:
        recipe, loss = self._recipe, vectors.new_zeros(())
        if self._taught is not None:
            loss += recipe.teacher * (1 - (vectors * self._taught[marks]).sum(dim=1)).mean()
        labelled = (self._senses[marks] != UNLABELLED).nonzero()[:, 0]
        vectors, marks = vectors[labelled], marks[labelled]
        senses, rivals = self._senses[marks], self._rivals[self._lemmas[marks]]
        right = (vectors * self._targets[senses]).sum(dim=1)

        def surprise(cosines: Tensor, is_wrong: Tensor) -> Tensor:
            scores = torch.cat([right[:, None], cosines.masked_fill(~is_wrong, -1e3)], dim=1)
            return -(recipe.sharpness * scores).log_softmax(dim=1)[:, 0]

        of_lemma = torch.einsum("md,mrd->mr", vectors, self._targets[rivals])
        losses = recipe.own_senses * surprise(
            of_lemma, (rivals != UNLABELLED) & (rivals != senses[:, None])
        )
        # WordNet and FrameNet define many of the same meanings, so they are no rivals.
        kinds = self._in_wordnet[senses]
        losses += recipe.all_senses * surprise(
            vectors @ self._targets[senses].T,
            (senses != senses[:, None]) & (kinds == kinds[:, None]),
        )
        losses += recipe.closeness * (1 - right) + recipe.pairs * self._pairs(vectors, marks)
        return loss + (losses * self._weights[marks]).sum() / self._weights[marks].sum()

    def _pairs(self, vectors: Tensor, marks: Tensor) -> Tensor:
        """One distance is to part a lemma's senses, whichever the lemma."""
        low, high = (
            torch.searchsorted(self._sorted_lemmas, self._lemmas[marks], right=side)[:, None]
            for side in (False, True)
        )
        lots = torch.rand(len(marks), _PAIRS, device=DEVICE)
        others = self._by_lemma[torch.minimum(low + (lots * (high - low)).long(), high - 1)]
        latest = self._latest[others].float()
        is_known = latest.any(dim=2) & (others != marks[:, None])
        self._latest[marks] = vectors.detach().half()
        scores = 10 * (torch.einsum("md,mpd->mp", vectors, latest) - 0.7)
        is_same = (self._senses[others] == self._senses[marks, None]).float()
        losses = functional.binary_cross_entropy_with_logits(scores, is_same, reduction="none")
        return (losses * is_known).sum(dim=1) / _PAIRS


def learn(network: Network, batches: list[Batch], objective: Objective, recipe: Recipe) -> None:
    steps = round(recipe.epochs * len(batches))
    trained = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(trained, recipe.rate, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
    )
    order = torch.cat([torch.randperm(len(batches)) for _ in range(int(recipe.epochs) + 1)])
    for step, number in enumerate(order[:steps].tolist(), 1):
        batch = batches[number]
        if recipe.noise:
            pieces = batch.pieces
            hidden = (torch.rand(pieces.shape, device=DEVICE) < recipe.noise) & (batch.positions > 0)
            batch = batch._replace(pieces=pieces.masked_fill(hidden, network.mask_piece))
        with _mixed_precision():
            vectors = network(batch)
        loss = objective(vectors, batch.marks)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        if step % 500 == 0:
            print(f"step {step} of {steps}: loss {loss.item():.3f}", flush=True)


def _mixed_precision() -> torch.autocast:
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=DEVICE.type != "cpu")
