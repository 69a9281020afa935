"""Secrets that have been seen, so that a copy or a piece of one is known without its label or prefix.

They are kept in this process's memory only.
"""

import re
from collections.abc import Collection, Iterator

from daimon.model.secrets import Secret, Span

_PIECE = 8
_RUN = re.compile(rf"[A-Za-z0-9]{{{_PIECE},}}")
_PLAIN = re.compile(r"[A-Za-z]?[a-z]*\d*|[A-Z]*\d*|[a-z]*[A-Z][a-z]*|\d*[a-z]*")
_DISTINCT = re.compile(r"(?=.*[^\W\d_])(?=.*[\d\W])\S{8,200}")
_MOST_SECRETS, _MOST_PIECES = 200, 20_000
_SHORTEST_EXCERPT, _SHORTEST_PIECE = 3, 4


class SecretMemory:
    def __init__(self) -> None:
        self._whole: dict[str, Secret] = {}
        """Replaced and never changed, as other threads go through it."""
        self._pieces: set[str] = set()
        self._pasted: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._whole)

    def insist(self, secret: str, kind: Secret) -> None:
        """It has been pasted away from its label, so it counts however plain it is."""
        if len(secret) >= _SHORTEST_EXCERPT:
            self.learn(secret, kind)
            self._pasted = {known for known in self._pasted if known in self._whole} | {secret}

    def follow(self, pasted: str) -> bool:
        """Insists on the secrets in it. False if it is a mere piece of one."""
        whole = {secret: kind for secret, kind in self._whole.items() if secret in pasted}
        for secret, kind in whole.items():
            if len(secret) > _SHORTEST_PIECE or secret == pasted:
                self.insist(secret, kind)
        return bool(whole) or len(pasted) < _SHORTEST_PIECE or not any(pasted in s for s in self._whole)

    def learn(self, secret: str, kind: Secret) -> None:
        if secret in self._whole:
            return
        self._whole = dict([*self._whole.items(), (secret, kind)][-_MOST_SECRETS:])
        # Every key of one type begins alike, and so does its public half.
        if kind is Secret.TOKENS:
            pieces = (piece for run in _RUN.findall(secret[:2000]) for piece in _pieces_of(run))
            if len(self._pieces) > _MOST_PIECES:
                self._pieces = set()
            self._pieces.update([piece for piece in pieces if not _PLAIN.fullmatch(piece)])

    def find(self, text: str, kinds: Collection[Secret]) -> Iterator[Span]:
        for secret, kind in self._whole.items():
            if kind in kinds and secret in text and (secret in self._pasted or _DISTINCT.fullmatch(secret)):
                yield from (Span(*found.span(), kind) for found in re.finditer(re.escape(secret), text))
        pieces = self._pieces
        for run in _RUN.finditer(text) if pieces and Secret.TOKENS in kinds else ():
            if not _PLAIN.fullmatch(run[0]) and not pieces.isdisjoint(_pieces_of(run[0])):
                yield Span(*run.span(), Secret.TOKENS)

    def source_of(self, excerpt: str, kinds: Collection[Secret]) -> Secret | None:
        """The kind of secret that the whole of a selection or a copy is a part of."""
        excerpt = excerpt.strip()
        holders = (kind for secret, kind in self._whole.items() if kind in kinds and excerpt in secret)
        return next(holders, None) if len(excerpt) >= _SHORTEST_EXCERPT else None


def _pieces_of(run: str) -> Iterator[str]:
    return (run[start : start + _PIECE] for start in range(len(run) - _PIECE + 1))
