"""What the stages say to one another. A stage is a typed async function, local or remote alike."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from pydantic import Field

from veridic_core.pages import Corpus, Link, Page, Record
from veridic_core.verdicts import Claim, EntityKnowledge, Label, Preset, Text

RequestT = TypeVar("RequestT", bound=Record)
ReplyT = TypeVar("ReplyT", bound=Record)

ServiceName = Literal["retrieval", "ranker", "linker", "verifier"]
Stage: TypeAlias = Callable[[RequestT], Awaitable[ReplyT]]


@dataclass(frozen=True)
class Contract(Generic[RequestT, ReplyT]):
    """A stage's path, request and reply, named once for both its route and its callers."""

    path: str
    request: type[RequestT]
    reply: type[ReplyT]


Service: TypeAlias = Mapping[Contract[Any, Any], Stage[Any, Any]]
"""The stages that one service offers. Every service offers `STATUS`."""


class StatusRequest(Record):
    """Asks a service to prove that it works; one that does not raises `UnavailableError`."""


class Status(Record):
    """What a service runs. Every reply carries it, so that stages that disagree give no verdict."""

    preset: Preset
    model: str
    """A name that changes with the weights, or the kind of backend for retrieval."""
    calibrated_for: str | None = None
    """The verifier's: the ranker `model` whose scores its calibration was fitted on."""
    corpus: Corpus | None = None
    """Retrieval's: what the index holds."""


class SearchRequest(Record):
    claim: Claim


class Hit(Record):
    page: Page
    mention: str = ""
    """The claim's words that name this page; empty if only full-text search found it."""


class SearchReply(Record):
    hits: tuple[Hit, ...]
    """Whole pages, the likeliest first."""
    corpus: Corpus
    generation: str
    """Changes whenever the index does."""
    status: Status


class LookupRequest(Record):
    names: tuple[Text, ...]
    """Each is a `name_key`."""


class LookupReply(Record):
    pages: dict[str, tuple[Page, ...]]
    """For each name that has any, the `lead()` of the pages that go by it, exact titles first."""
    generation: str


class Passage(Record):
    """A sentence with what a model needs in order to read it away from its page."""

    page: Text
    title: Text = ""
    text: Text
    context: Text = ""
    """Its heading, and the sentence behind a leading pronoun."""
    links: tuple[Link, ...] = ()
    named: bool = False
    """Whether the claim names its page."""
    opening: bool = False
    """Whether it is its page's first sentence."""
    via: Text = ""
    """On the second hop, the evidence sentence that mentions its page."""

    @property
    def reading(self) -> str:
        """What the models read: "Title: context sentence"."""
        text = f"{self.context} {self.text}" if self.context else self.text
        return f"{self.title}: {text}" if self.title else text


class RankRequest(Record):
    claim: Claim
    passages: tuple[Passage, ...]


class Ranked(Record):
    index: int
    score: float
    """A logit."""


class RankReply(Record):
    ranked: tuple[Ranked, ...]
    """As many passages as the preset's verifier reads, best first."""
    status: Status


class LinkRequest(Record):
    claim: Claim
    evidence: tuple[Passage, ...]
    generation: Text = ""
    """The generation that the evidence came from, which keys the cache."""
    pages: tuple[Page, ...] | None = None
    """The leads of a request's own sources. When given they are the whole corpus, and are not cached."""


class LinkedEntity(Record):
    mention: Text
    lead: Page
    in_claim: bool
    in_evidence: tuple[int, ...]
    """The positions, in the request's `evidence`, of the sentences that mention it."""

    @property
    def description(self) -> str:
        return " ".join(sentence.text for sentence in self.lead.sentences)


class LinkReply(Record):
    entities: tuple[LinkedEntity, ...]
    """One for each page, in order of first mention: the claim's, then the evidence's."""
    status: Status


class Scored(Record):
    passage: Passage
    score: float = Field(allow_inf_nan=False)


class Description(Record):
    """What the verifier may read about an entity."""

    page: Text
    title: Text
    sentences: tuple[Text, ...]
    in_claim: bool = False
    in_evidence: tuple[int, ...] = ()


class JudgeRequest(Record):
    claim: Claim
    evidence: tuple[Scored, ...] = Field(min_length=1)
    descriptions: tuple[Description, ...] = ()
    from_sources: bool = False
    """Whether the caller brought the evidence, which is calibrated apart from what a search finds."""


class Cited(Record):
    index: int
    used: bool
    stance: Label | None = None


class JudgeReply(Record):
    label: Label
    probabilities: dict[Label, float]
    cited: tuple[Cited, ...]
    """Up to five of the request's evidence sentences, in the order to show them."""
    conflict: bool = False
    entity_knowledge: EntityKnowledge
    status: Status


STATUS = Contract("/status", StatusRequest, Status)
SEARCH = Contract("/search", SearchRequest, SearchReply)
LOOKUP = Contract("/lookup", LookupRequest, LookupReply)
RANK = Contract("/rank", RankRequest, RankReply)
LINK = Contract("/link", LinkRequest, LinkReply)
JUDGE = Contract("/judge", JudgeRequest, JudgeReply)

CONTRACTS: Mapping[ServiceName, tuple[Contract[Any, Any], ...]] = {
    "retrieval": (STATUS, SEARCH, LOOKUP),
    "ranker": (STATUS, RANK),
    "linker": (STATUS, LINK),
    "verifier": (STATUS, JUDGE),
}
