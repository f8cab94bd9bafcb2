"""python -m benchmarks [NAME ...] [--corpus NAME]"""

import argparse
from importlib import import_module

NAMES = (
    "reading",
    "scoring",
    "crf",
    "classical",
    "rules",
    "finetuning",
    "extraction",
    "plain_text",
    "tagging",
    "archives",
    "lineage",
    "startup",
    "commands",
)
BY_NAME = (
    "spacy",
    "nltk",
    "java",
    "flair",
    "neural",
    "llm",
    "zero_shot",
    "choosing",
    "fewshot",
)  # only by name: slow, or with needs of their own

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", help=f"{', '.join(NAMES)} (by default); {', '.join(BY_NAME)}")
parser.add_argument("--corpus", default="bc5cdr")
parser.add_argument("--tagger", default="bert-cased", help="the transformer to fine-tune")
parser.add_argument("--model", default="dslim/bert-base-NER", help="to tag with; it must fit the corpus")
parser.add_argument("--cascade", help="what `spanmill distill` made of that model")
arguments = parser.parse_args()
for name in arguments.names or NAMES:
    print(f"\n== {name}", flush=True)
    import_module(f"benchmarks.{name}").run(arguments)
