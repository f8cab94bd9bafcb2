"""A model's two files: its arrays in NAME.safetensors, and its strings in NAME.json."""

from pathlib import Path
from typing import Any

from safetensors.numpy import load_file, save_file

from spanmill.classical.features import FIRST_VALUE, TEMPLATES, FeatureIndex
from spanmill.files import read_json, write_json

Parts = dict[str, Any]


def save_parts(stem: Path, arrays: Parts, strings: Parts) -> None:
    save_file(arrays, stem.with_suffix(".safetensors"))
    write_json(stem.with_suffix(".json"), strings)


def load_parts(stem: Path) -> Parts:
    return load_file(stem.with_suffix(".safetensors")) | read_json(stem.with_suffix(".json"))


def save_with_index(stem: Path, index: FeatureIndex, arrays: Parts, strings: Parts) -> None:
    keys = {f"keys.{number}": keys for number, keys in enumerate(index.keys)}
    save_parts(stem, arrays | keys, strings | {"values": list(index.values)})


def load_with_index(stem: Path) -> tuple[FeatureIndex, Parts]:
    parts = load_parts(stem)
    values = {string: number for number, string in enumerate(parts["values"], FIRST_VALUE)}
    return FeatureIndex(values, [parts[f"keys.{number}"] for number in range(len(TEMPLATES))]), parts
