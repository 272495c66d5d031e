"""The frozen output layer, whose distributions would be most of a step's memory."""

from collections.abc import Iterator

import torch
from torch import Tensor

LOGITS_AT_ONCE = 2**23


class Head:
    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        self.weight, self._bias = weight, bias
        # Kept, because the system takes longer to hand out so much memory than we to fill it.
        self._rounded = weight.new_empty(max(1, LOGITS_AT_ONCE // len(weight)), len(weight))
        self._exact = torch.empty_like(self._rounded, dtype=torch.float32)

    def log_probabilities(self, states: Tensor, places: Tensor, tokens: Tensor) -> Tensor:
        """That of each token at its place. No distribution is kept for the backward pass.

        The gradient with respect to a state is the token's row less the mean row under the
        distribution, which can be worked out a few places at a time.
        """
        values, means = torch.empty_like(tokens, dtype=torch.float32), torch.zeros_like(states)
        for start, scores in self._distributions(states):
            here = (places >= start) & (places < start + len(scores))
            values[here] = scores[places[here] - start, tokens[here]]
            if states.requires_grad:
                shares = self._rounded[: len(scores)].copy_(scores.exp_())
                means[start : start + len(scores)] = shares @ self.weight
        slopes = self.weight[tokens] - means[places]
        return values + ((states - states.detach())[places] * slopes).sum(-1)

    def likeliest(self, states: Tensor, count: int) -> tuple[Tensor, Tensor]:
        """For each state, so many tokens, and their log-probabilities."""
        best = [scores.topk(count) for _, scores in self._distributions(states)]
        return torch.cat([each.indices for each in best]), torch.cat([each.values for each in best])

    def _distributions(self, states: Tensor) -> Iterator[tuple[int, Tensor]]:
        """With the first place of each part. The next part overwrites it."""
        step = len(self._exact)
        for number, part in enumerate(states.detach().to(self.weight.dtype).split(step)):
            logits = torch.mm(part, self.weight.T, out=self._rounded[: len(part)])
            scores = self._exact[: len(part)].copy_(logits)
            if self._bias is not None:
                scores += self._bias
            yield number * step, torch.log_softmax(scores, -1, out=scores)
