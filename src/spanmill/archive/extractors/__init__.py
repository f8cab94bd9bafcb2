"""From a document's bytes to its text. Each module has an `extract(data)` that may raise."""

from dataclasses import replace
from importlib import import_module

from spanmill.archive.extractors.characters import without_surrogates
from spanmill.archive.items import Extracted, Item, Refusal, Refused

EXTRACTORS = {
    "text": "plain",
    "markdown": "plain",
    "row": "plain",
    "html": "html",
    "pdf": "pdf",
    "docx": "docx",
    "email": "mail",
}
# These cannot hang or crash, so they need no process of their own.
PLAIN_KINDS = frozenset(kind for kind, module in EXTRACTORS.items() if module == "plain")


def extract(item: Item) -> Extracted:
    """The text of a document, or why it has none. Bad input never raises."""
    if item.refusal:
        return Extracted(refusal=item.refusal)
    extractor = import_module(f"{__name__}.{EXTRACTORS[item.kind]}")
    try:
        extracted = extractor.extract(item.data)
    except Refused as refused:
        return Extracted(extractor=extractor.NAME, refusal=refused.refusal)
    except MemoryError:
        reason = "Memory ran out while this was read. Free some, and run the command again."
        return Extracted(extractor=extractor.NAME, refusal=Refusal("failed", reason, retry=True))
    except Exception as error:  # parsers raise nearly every type on damaged input
        reason = f"Corrupt or cut short ({str(error).rstrip('.')}). Replace it with a sound copy."
        return Extracted(extractor=extractor.NAME, refusal=Refusal("failed", without_surrogates(reason)))
    if not extracted.text or extracted.text.isspace():
        reason = extracted.note or "The document holds no text."
        return Extracted(extractor=extractor.NAME, refusal=Refusal("no_text", reason))
    return replace(extracted, text=without_surrogates(extracted.text), extractor=extractor.NAME)
