from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

from annotated_types import Ge, Gt, Interval, MinLen

from spanmill.errors import unknown_name
from spanmill.family import FamilySettings, installed_version, missing_pipeline
from spanmill.neural.schedule import Schedule

_REPRESENTATIONS = (
    *("words", "vectors", "one-hot", "tf-idf", "case", "affixes", "character-cnn", "character-lstm"),
    *("phonology", "bytes", "transformer", "symbols"),
)
_LAYERS = ("cnn", "lstm", "gru", "gcn")
_DECODERS = (
    *("softmax", "crf", "pointer", "characters"),
    *("patterns", "pyramid", "biaffine", "boundaries", "hypergraph", "transitions", "linearised", "reading"),
)


@dataclass(frozen=True, kw_only=True)
class Settings(Schedule, FamilySettings):
    """Representations, context encoders and a decoder (Li et al. 2020). By default, Ma and Hovy's (2016)."""

    representations: Annotated[list[str], MinLen(1)] = field(
        default_factory=lambda: ["words", "character-cnn"]
    )
    layers: list[str] = field(default_factory=lambda: ["lstm"])  # from the lowest up
    decoder: str = "crf"
    vectors: str | None = None  # a file, or a spaCy pipeline or its folder
    encoder: str | None = None  # a Hub id or a folder, for `transformer`
    revision: str | None = None  # the Hub commit of the encoder
    parser: str | None = None  # a spaCy pipeline or its folder. Without one, `gcn` links neighbours
    language: str = "generic-Latn"  # Epitran's table, for `phonology`
    scheme: Literal["IOBES", "BIO"] = "IOBES"
    word_size: Annotated[int, Ge(1)] = 100
    character_size: Annotated[int, Ge(2)] = 64
    hidden_size: Annotated[int, Ge(1)] = 200  # in each direction; `cnn` and `gcn` have twice as many
    dropout: Annotated[float, Interval(ge=0, lt=1)] = 0.5
    epochs: Annotated[int, Ge(1)] = 20
    patience: Annotated[int, Ge(1)] = 10
    learning_rate: Annotated[float, Gt(0)] = 0.003
    encoder_rate: Annotated[float, Gt(0)] = 0.00005
    warmup: Annotated[float, Interval(gt=0, lt=1)] = 0.03

    def __post_init__(self) -> None:
        for kind, names, known in (
            ("representation", self.representations, _REPRESENTATIONS),
            ("layer", self.layers, _LAYERS),
            ("decoder", [self.decoder], _DECODERS),
        ):
            if unknown := [name for name in names if name not in known]:
                raise ValueError(unknown_name(kind, unknown[0], known))
        for part, key in (("vectors", "vectors"), ("transformer", "encoder")):
            if part in self.representations and not getattr(self, key):
                raise ValueError(f"`representations` lists {part}. Say which in `{key}`, or take it out.")
            if part not in self.representations and getattr(self, key):
                raise ValueError(
                    f"nothing reads `{key}`. Set it to null, or add {part} to `representations`."
                )
        if self.parser and "gcn" not in self.layers:
            raise ValueError("nothing reads `parser`. Add gcn to `layers`, or set it to null.")
        if self.decoder == "characters" and (self.representations != ["symbols"] or self.parser):
            raise ValueError("the characters decoder reads no words. Use [symbols], and no `parser`.")

    def packages(self) -> dict[str, str]:
        return {"epitran": "epitran"} if "phonology" in self.representations else {}

    def obstacle(self) -> str | None:
        if missing := missing_pipeline(self.vectors) or missing_pipeline(self.parser):
            return missing
        if self.vectors and Path(self.vectors).is_file() and not find_spec("gensim"):
            return "run `pip install gensim` first, which reads the file of vectors."
        return self.loading_obstacle()

    def loading_obstacle(self) -> str | None:
        """A saved model has its own copy of the vectors, the transformer and the parser."""
        return super().obstacle()

    def paths(self) -> list[str | None]:
        return [self.vectors, self.encoder, self.parser]

    def versions(self) -> dict[str, str]:
        return installed_version(self.vectors) | installed_version(self.parser)

    def uses_gpu(self) -> bool:
        return True

    def reads_descriptions(self) -> bool:
        return self.decoder == "reading"

    def __str__(self) -> str:
        sources = {"vectors": self.vectors, "transformer": self.encoder}
        read = " + ".join(Path(sources.get(name) or name).name for name in self.representations)
        layers = " + ".join(self.layers).upper() or "no context encoder"
        parse = f" on {Path(self.parser).name}'s parse" if self.parser else ""
        return f"{read}, {layers}{parse}, {self.decoder} decoder"
