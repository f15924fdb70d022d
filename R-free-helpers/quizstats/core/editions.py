"""Which data a result came from: what a citation names and a download credits."""

from dataclasses import dataclass, replace

from quizstats.core.cache import digest
from quizstats.core.sources import catalogue

_NO_LICENCE = "licence not stated"


@dataclass(frozen=True)
class Edition:
    """A name (the last episode, the tournament), the data's SHA-256, its credit and licence."""

    name: str
    sha256: str
    credit: str
    licence: str

    def __str__(self) -> str:
        return f"{self.name}, data {self.sha256[:8]}"

    @property
    def source_line(self) -> str:
        """The credit, licence and edition, as printed under an exhibit."""
        return f"Data: {self.credit} ({self.licence}). Edition: {self}. By quizstats."

    def credited(self, title: str | None, credit: str | None) -> "Edition":
        """The user's own data under their title and credit. Other people's keeps theirs."""
        if self.licence != _NO_LICENCE:
            return self
        name = f"{title}, {self.name}" if title else self.name
        return replace(self, name=name, credit=credit or self.credit)

    @classmethod
    def of_source(cls, name: str, sha256: str, source: str) -> "Edition":
        """Data from an entry of `data/sources.toml`."""
        return cls(name, sha256, catalogue()[source].credit, catalogue()[source].licence)

    @classmethod
    def of_own_file(cls, name: str, sha256: str, file_name: str) -> "Edition":
        """Data that the user brought. A copy of a pinned source keeps that source's credit."""
        for source in catalogue().values():
            if source.sha256 == sha256:
                return cls.of_source(name, sha256, source.name)
        return cls(name, sha256, file_name, _NO_LICENCE)

    @classmethod
    def of_examples(cls, figures: object) -> "Edition":
        """Small examples worked from figures that are written in this project."""
        return cls("made-up examples", digest(repr(figures)), "made up by quizstats", "MIT")

    @classmethod
    def of_simulation(cls, name: str, sha256: str) -> "Edition":
        """Data that this project made up; `sha256` digests the data or its settings."""
        return cls(name, sha256, "simulated by quizstats", "MIT")
