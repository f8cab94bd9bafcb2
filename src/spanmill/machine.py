"""What this machine has, found without importing a framework."""

import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

# Libraries size their pools of threads from these when they load.
THREAD_POOLS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def cpu_name() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    return named[1] if named else platform.machine()


def cache_folder() -> Path:
    """For what can be fetched or made again. Every workspace shares it."""
    return Path(os.environ.get("SPANMILL_CACHE") or platformdirs.user_cache_dir("spanmill"))


def visible_gpus() -> list[str]:
    """The ids in CUDA_VISIBLE_DEVICES, or else those of all NVIDIA cards."""
    listed = os.environ.get("CUDA_VISIBLE_DEVICES")
    if listed is None and shutil.which("nvidia-smi"):
        query = subprocess.run(
            ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"], capture_output=True, text=True
        )
        listed = query.stdout if query.returncode == 0 else ""
    return [gpu for gpu in dict.fromkeys((listed or "").replace(",", " ").split()) if gpu != "-1"]


def device(*, child_uses_gpu: bool = False) -> str:
    """The GPU that this process or its child has used, or else the processor."""
    torch = sys.modules.get("torch")
    if torch and torch.cuda.is_initialized():
        return torch.cuda.get_device_name()
    return f"GPU {', '.join(gpus)}" if child_uses_gpu and (gpus := visible_gpus()) else cpu_name()
