"""A network with one hidden layer beside a linear part. The loss is the caller's: a choice from a list, or a hazard."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from recommender.learning.arrays import Array, slices
from recommender.learning.config import DurationsConfig, RerankerConfig

Gradient = Callable[[Array, Array], Array]
"""Given the numbers of some samples and the outputs for them, the gradient of their mean loss."""


@dataclass
class Network:
    # One column, added to every output.
    linear: Array
    inner: Array
    inner_bias: Array
    outer: Array
    bias: Array

    @classmethod
    def starting_at(cls, linear: Array, bias: Array, hidden: int, scale: float, seed: int) -> Self:
        """A network that answers as this linear model until samples teach it better."""
        inner = np.random.default_rng(seed).normal(0, scale, (len(linear), hidden))
        parts = (linear, inner, np.zeros(hidden), np.zeros((hidden, len(bias))), bias)
        return cls(*(part.astype(np.float32) for part in parts))

    def _forward(self, inputs: Any) -> tuple[Array, Array]:
        hidden = np.maximum(inputs @ self.inner + self.inner_bias, 0)
        return hidden, inputs @ self.linear + hidden @ self.outer + self.bias

    def __call__(self, inputs: Any) -> Array:
        return self._forward(inputs)[1]

    def fit(
        self,
        inputs: Callable[[Array], Any],
        samples: Array,
        loss_gradient: Gradient,
        config: RerankerConfig | DurationsConfig,
    ) -> Self:
        """Adam, with a falling learning rate and weight decay towards the starting point."""
        weights = [self.linear, self.inner, self.inner_bias, self.outer, self.bias]
        starts = [part.copy() for part in weights]
        means, squares = ([np.zeros_like(part) for part in weights] for _ in range(2))
        random, size = np.random.default_rng(len(samples)), int(np.clip(len(samples) // 30, 16, 256))
        orders = [random.permutation(samples) for _ in range(config.epochs)]
        batches = [order[part] for order in orders for part in slices(len(order), size)]
        for step, batch in enumerate(batches, start=1):
            given = inputs(batch)
            hidden, outputs = self._forward(given)
            outer = loss_gradient(batch, outputs).astype(np.float32)
            inner = np.dot(outer, self.outer.T) * (hidden > 0)
            gradients = [
                given.T @ outer.sum(1, keepdims=True),
                given.T @ inner,
                inner.sum(0),
                hidden.T @ outer,
                outer.sum(0),
            ]
            rate = config.learning_rate * (1 - (step - 1) / len(batches)) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
            for part, start, gradient, mean, square in zip(weights, starts, gradients, means, squares, strict=True):
                gradient += config.weight_decay / len(samples) * (part - start)
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient * gradient - square)
                part -= rate * mean / (np.sqrt(square) + 1e-6)
        return self
