"""The keys of a row that make more sentences to train on. Imports nothing heavy."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from annotated_types import Ge, Interval, MinLen

from spanmill.catalog import TaggerSpec, parse_tagger
from spanmill.errors import SpanmillError
from spanmill.parsing import parse

LLM, PARTNER = "augment.llm", "co_training.partner"  # the keys of `TaggerSpec.helpers`
Method = Literal["mentions", "tokens", "synonyms", "shuffle", "paraphrase"]


@dataclass(frozen=True, kw_only=True)
class Augment:
    methods: Annotated[tuple[Method, ...], MinLen(1)] = ("mentions", "tokens")
    copies: Annotated[int, Ge(1)] = 3  # of each sentence, by each method
    rate: Annotated[float, Interval(gt=0, le=1)] = 0.5  # the chance that a mention, word or segment changes
    synonyms: str | None = None  # a file with a group on each line, or WordNet's folder
    llm: dict[str, Any] | None = None  # settings of the family `llm`

    def __post_init__(self) -> None:
        for method, key in (("synonyms", "synonyms"), ("paraphrase", "llm")):
            if (method in self.methods) != bool(getattr(self, key)):
                raise ValueError(f"the key `{key}` goes with `{method}` in `methods`. Give both or neither.")


@dataclass(frozen=True, kw_only=True)
class SelfTraining:
    rounds: Annotated[int, Ge(1)] = 1
    sentences: Annotated[int, Ge(1)] = 300  # about so many come of the last round
    share: Annotated[float, Interval(gt=0, le=1)] = 0.25  # of the sentences that are tagged, the surest


@dataclass(frozen=True, kw_only=True)
class CoTraining(SelfTraining):
    partner: dict[str, Any] = field(default_factory=lambda: {"family": "crf"})  # a row


@dataclass(frozen=True, kw_only=True)
class Recipe:
    augment: Augment | None = None
    self_training: SelfTraining | None = None
    co_training: CoTraining | None = None

    def __post_init__(self) -> None:
        if self.self_training and self.co_training:
            raise ValueError("`self_training` and `co_training` exclude each other. Set one to null.")

    @property
    def teaching(self) -> SelfTraining | None:
        return self.self_training or self.co_training

    def reads_unlabelled(self) -> bool:
        return self.teaching is not None

    def paths(self) -> list[str]:
        return [self.augment.synonyms] if self.augment and self.augment.synonyms else []

    def obstacle(self) -> str | None:
        absent = [path for path in self.paths() if not Path(path).exists()]
        return f"there is no {absent[0]}. Correct `augment.synonyms`." if absent else None

    def as_row(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value}

    def __str__(self) -> str:
        edits = f"augmentation ({', '.join(self.augment.methods if self.augment else ())})"
        names = {"augment": edits, "self_training": "self-training", "co_training": "co-training"}
        return " and ".join(names[key] for key in self.as_row())


def with_recipe(spec: TaggerSpec, keys: dict[str, Any], where: str) -> TaggerSpec:
    recipe, helpers = parse(Recipe, keys, where), {}
    if recipe.augment and recipe.augment.llm:
        helpers[LLM] = parse_tagger(LLM, recipe.augment.llm | {"family": "llm"}, f"{where}.{LLM}")
    if recipe.co_training:
        partner = parse_tagger("its partner", recipe.co_training.partner, f"{where}.{PARTNER}")
        helpers[PARTNER] = partner
        if partner.grid or partner.recipe:
            raise SpanmillError(f"{where}.{PARTNER}: a partner has no grid or recipe. Leave that out.")
    for place, one in ((where, spec), (f"{where}.{PARTNER}", helpers.get(PARTNER))):
        if one and (one.settings.is_ready_made() or not one.settings.needs_labels()):
            raise SpanmillError(
                f"{place}: {recipe} cannot help a tagger that learns nothing from labels. "
                "Choose one such as crf or minilm."
            )
    return replace(spec, recipe=recipe, helpers=helpers)
