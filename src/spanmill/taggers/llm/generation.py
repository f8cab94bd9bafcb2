"""Greedy decoding by `transformers`. What the prompts of a batch begin with is read only once."""

from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

import torch
from jinja2 import TemplateError
from safetensors import SafetensorError
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache, DynamicLayer, GenerationConfig
from transformers.modeling_outputs import BaseModelOutputWithPast
from transformers.utils import logging

from spanmill.errors import SpanmillError
from spanmill.neural.hardware import pick_device
from spanmill.taggers.llm.records import Prompt, Reply
from spanmill.taggers.llm.settings import Settings

_CACHE = "cache" if hasattr(BaseModelOutputWithPast, "cache") else "past_key_values"  # renamed within 5.x


class Generator:
    def __init__(self, settings: Settings, folder: Path, threads: int) -> None:
        self.settings, self.threads = settings, threads
        self.model, self.tokenizer = _load(folder, settings)
        given = self.model.generation_config.eos_token_id
        ends = [*(given if isinstance(given, list) else [given]), self.tokenizer.eos_token_id]
        self.ends = [token for token in ends if token is not None]
        # A model's own defaults may sample, or penalise the copying that this task needs.
        self.model.generation_config = GenerationConfig(
            do_sample=False,
            max_new_tokens=settings.reply_tokens,
            eos_token_id=self.ends,
            pad_token_id=self.ends[0],
        )
        # Padding after a shared beginning would disturb a sliding window or a recurrent state.
        self.shares = all(
            type(layer) is DynamicLayer for layer in DynamicCache(config=self.model.config).layers
        )

    @torch.inference_mode()
    def replies(self, prompts: Sequence[Prompt]) -> list[Reply]:
        torch.set_num_threads(self.threads)
        rows = [self._encode(prompt) for prompt in prompts]
        shared = _shared_length(rows) if self.shares else 0
        width = max(map(len, rows))
        padded = [row[:shared] + [-1] * (width - len(row)) + row[shared:] for row in rows]
        ids = torch.tensor(padded, device=self.model.device)
        read = {}
        if shared:
            read[_CACHE] = self.model.base_model(ids[:1, :shared], use_cache=True)[_CACHE]
            read[_CACHE].batch_repeat_interleave(len(rows))
        written = self.model.generate(ids.clamp(min=0), attention_mask=(ids >= 0).long(), **read)
        return [self._reply(len(row), tokens) for row, tokens in zip(rows, written[:, width:].tolist())]

    def _encode(self, prompt: Prompt) -> list[int]:
        name = self.settings.model
        try:
            row = self.tokenizer.apply_chat_template(
                prompt.messages(), add_generation_prompt=True, return_dict=False
            )
        except (TemplateError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise SpanmillError(
                f"{name}: choose a chat model that takes a system message. ({cause})"
            ) from None
        room = getattr(self.model.config.get_text_config(), "max_position_embeddings", None)
        if room and len(row) + self.settings.reply_tokens > room:
            raise SpanmillError(
                f"{name}: a prompt of {len(row):,} tokens and its reply exceed the model's {room:,}. "
                "Lower `shots`, `window` or `reply_tokens`."
            )
        return row

    def _reply(self, prompt_tokens: int, tokens: list[int]) -> Reply:
        end = next((place for place, token in enumerate(tokens) if token in self.ends), None)
        return Reply(
            text=self.tokenizer.decode(tokens[:end], skip_special_tokens=True),
            prompt_tokens=prompt_tokens,
            reply_tokens=len(tokens) if end is None else end + 1,
            cut=end is None,
        )


def _shared_length(rows: list[list[int]]) -> int:
    """Each row keeps a last token of its own, for decoding to start from."""
    columns = zip(*(row[:-1] for row in rows))
    return sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, columns))


def _load(folder: Path, settings: Settings) -> tuple[Any, Any]:
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    safe: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
    try:
        # Left to the folder's config.json, the attention could be a kernel from the Hub.
        model: Any = AutoModelForCausalLM.from_pretrained(
            folder, dtype=settings.dtype, use_safetensors=True, attn_implementation="sdpa", **safe
        )
        return model.to(pick_device()).eval(), AutoTokenizer.from_pretrained(folder, **safe)
    except (OSError, ValueError, SafetensorError) as error:
        cause = str(error).partition("\n")[0]
        raise SpanmillError(f"{settings.model}: cannot load this as a chat model. ({cause})") from None
