"""The ways to ask for entities. Each style writes questions and model answers, and reads replies."""

from spanmill.taggers.llm.styles.base import Style
from spanmill.taggers.llm.styles.code import Code
from spanmill.taggers.llm.styles.definitions import Definitions
from spanmill.taggers.llm.styles.markers import Markers
from spanmill.taggers.llm.styles.schema import Json

STYLES: dict[str, type[Style]] = {"json": Json, "markers": Markers, "definitions": Definitions, "code": Code}
