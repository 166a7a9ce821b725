"""Drawing each token toward its sense's definition, and away from its lemma's other senses."""

from pathlib import Path

import numpy as np
import torch
from batches import pack
from material import RARITY, Material
from network import Batch, Network, Shape
from torch import Tensor
from torch.nn import functional

WARM_UP = 0.05
SHARPNESS = 16  # cosines are multiplied by it before a softmax
OTHER_LEMMAS = 0.3  # the weight of the softmax over all the senses of a batch
RELATIVES = 0.5  # how far a definition leans toward those of related senses
_MOST_SENSES, _NONE = 64, -1
_LONGEST_DEFINITION = 90  # characters


def definition_vectors(base: Path, material: Material, dimensions: int) -> Tensor:
    """Read each definition with a sentence encoder, on the main axes of all the definitions."""
    texts = [
        f"{', '.join(sense.words[:2])}: {sense.definition[:_LONGEST_DEFINITION]}"
        for sense in material.senses
    ]
    marks = np.array([(number, 0, len(text)) for number, text in enumerate(texts)])
    network = Network(base, Shape(0, 0, 1))
    with torch.no_grad():
        vectors = torch.cat([network.pooled(batch) for batch in pack(base, texts, marks)])
    vectors = functional.normalize(vectors, dim=1)
    vectors -= vectors.mean(dim=0)
    axes = torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -dimensions:]
    own = vectors = functional.normalize(vectors @ axes, dim=1)
    members = torch.tensor([other for sense in material.senses for other in sense.relatives])
    offsets = torch.tensor([0] + [len(sense.relatives) for sense in material.senses]).cumsum(0)
    for _ in range(2):
        around = functional.embedding_bag(members, vectors, offsets[:-1])
        vectors = functional.normalize(own + RELATIVES * around, dim=1)
    return vectors


class Objective:
    def __init__(self, material: Material, definitions: Tensor) -> None:
        self._definitions = definitions
        self._senses, self._lemmas = torch.as_tensor(material.marks[:, 3:]).long().T
        self._weights = torch.bincount(self._senses)[self._senses].float() ** -RARITY
        rivals = np.full((len(material.lemmas), _MOST_SENSES), _NONE)
        for lemma, senses in enumerate(material.lemmas):
            rivals[lemma, : len(senses)] = senses[:_MOST_SENSES]
        self._rivals = torch.as_tensor(rivals)

    def __call__(self, vectors: Tensor, marks: Tensor) -> Tensor:
        senses, rivals = self._senses[marks], self._rivals[self._lemmas[marks]]
        right = (vectors * self._definitions[senses]).sum(dim=1)

        def surprise(cosines: Tensor, is_wrong: Tensor) -> Tensor:
            scores = torch.cat([right[:, None], cosines.masked_fill(~is_wrong, -1e3)], dim=1)
            return -(SHARPNESS * scores).log_softmax(dim=1)[:, 0]

        of_lemma = torch.einsum("md,mrd->mr", vectors, self._definitions[rivals])
        of_batch = vectors @ self._definitions[senses].T
        losses = (
            surprise(of_lemma, (rivals != _NONE) & (rivals != senses[:, None]))
            + OTHER_LEMMAS * surprise(of_batch, senses != senses[:, None])
            + (1 - right)  # a softmax alone lets one sense's tokens stay scattered
        )
        return (losses * self._weights[marks]).sum() / self._weights[marks].sum()


def learn(network: Network, batches: list[Batch], objective: Objective, rate: float) -> None:
    """Go once through the batches, whose lines are in random order."""
    steps, recent = len(batches), list[float]()
    optimiser = torch.optim.AdamW(network.parameters(), rate, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARM_UP * steps), 1 - step / steps)
    )
    for step, batch in enumerate(batches, 1):
        loss = objective(network(batch), batch.marks)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        recent.append(loss.item())
        if step % 50 == 0:
            print(f"step {step} of {steps}: loss {np.mean(recent[-50:]):.3f}", flush=True)
