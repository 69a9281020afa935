"""One member of the classifier, as `daimon.policy.classifier` computes it, and its training."""

from collections import Counter

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from daimon.policy.classifier import ROWS, pieces

WIDTH = 16
HIDDEN = 128
EPOCHS = 6
BATCH = 256
DROPOUT = 0.45
UNJUDGED_SHARE = 0.3
ENGLISH_WORDS = 1500
ENGLISH_WEIGHT = 0.7


class Member(nn.Module):
    def __init__(self):
        super().__init__()
        self.vectors = nn.EmbeddingBag(ROWS, WIDTH, mode="sum", sparse=True)
        nn.init.normal_(self.vectors.weight, 0, 0.02)
        self.layers = nn.ModuleDict(
            {
                "phrase": nn.Linear(3 * WIDTH, HIDDEN),
                "label": nn.Linear(2 * HIDDEN, HIDDEN),
                "judge": nn.Linear(HIDDEN, HIDDEN // 2),
                "risk": nn.Linear(HIDDEN // 2, 1),
            }
        )
        # Guessing the English original's words ties each language's wording to the others'.
        self.english = nn.Linear(HIDDEN, ENGLISH_WORDS)

    def forward(self, rows, counts):
        """`counts` has a line for each label, all of one length, with each word's number of `rows`."""
        flat = counts.flatten()
        shares = functional.dropout((flat**-0.5).repeat_interleave(flat), DROPOUT)
        words = self.vectors(rows, flat.cumsum(0) - flat, shares).reshape(*counts.shape, WIDTH)
        phrases = self.layers.phrase(torch.cat([words[:, :-2], words[:, 1:-1], words[:, 2:]], -1)).relu()
        label = self.layers.label(torch.cat([phrases.amax(1), phrases.mean(1)], -1)).relu()
        return self.layers.risk(self.layers.judge(label).relu())[:, 0], self.english(label)


class Course:
    """The lessons as arrays."""

    def __init__(self, lessons):
        self.rows, self.counts = [], []
        for words in map(pieces, lessons):
            self.rows.append(np.array([row for rows in words for row in rows], np.int32))
            self.counts.append(np.array(list(map(len, words)), np.int32))
        self.lengths = np.array(list(map(len, lessons)))
        taught = list(lessons.values())
        self.chances = np.array([lesson.chance for lesson in taught], np.float32)
        self.weights = np.array([lesson.weight for lesson in taught], np.float32)
        self.judged = np.array([lesson.is_judged for lesson in taught])
        common = Counter(word for words in sorted({lesson.english for lesson in taught}) for word in words)
        numbers = {word: number for number, (word, _) in enumerate(common.most_common(ENGLISH_WORDS))}
        known = ([numbers[word] for word in lesson.english if word in numbers] for lesson in taught)
        self.english = np.array([(words + [-1] * 6)[:6] for words in known])

    def batches(self, random):
        drawn = np.flatnonzero(self.judged | (random.random(len(self.judged)) < UNJUDGED_SHARE))
        drawn = random.permutation(np.concatenate([drawn, np.flatnonzero(self.chances > 0.5)]))
        groups = (drawn[self.lengths[drawn] == length] for length in np.unique(self.lengths))
        batches = [group[start : start + BATCH] for group in groups for start in range(0, len(group), BATCH)]
        return [batches[index] for index in random.permutation(len(batches))]

    def loss(self, member, batch):
        rows = torch.from_numpy(np.concatenate([self.rows[index] for index in batch]))
        counts = torch.from_numpy(np.stack([self.counts[index] for index in batch]))
        odds, guesses = member(rows.long(), counts.long())
        chances, weights, english = (
            torch.from_numpy(a[batch]) for a in (self.chances, self.weights, self.english)
        )
        risk = functional.binary_cross_entropy_with_logits(odds, chances, weights, reduction="sum")
        known = english >= 0
        guessed = (guesses.log_softmax(1).gather(1, english.clamp(0)) * known).sum(1) / known.sum(1).clamp(1)
        return (risk - ENGLISH_WEIGHT * guessed.sum()) / BATCH


def train(course, seed):
    """Its vectors, and its layers' weights by name."""
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    member = Member()
    dense = [*member.layers.parameters(), *member.english.parameters()]
    optimisers = [
        torch.optim.SparseAdam(member.vectors.parameters(), 0.015),
        torch.optim.AdamW(dense, 0.003, fused=True),
    ]
    batches = [batch for _ in range(EPOCHS) for batch in course.batches(random)]

    def pace(step):
        return min(1, (step + 1) / 100) * (1 - step / len(batches))

    schedules = [torch.optim.lr_scheduler.LambdaLR(optimiser, pace) for optimiser in optimisers]
    for batch in batches:
        member.zero_grad()
        course.loss(member, batch).backward()
        for stepper in (*optimisers, *schedules):
            stepper.step()
    layers = {name: weights.numpy() for name, weights in member.layers.state_dict().items()}
    return member.vectors.weight.detach().numpy(), layers
