"""Where the work runs: on a CPU or a GPU, and in one process or in several under `torchrun`."""

import ctypes
import os
import platform
from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import ParamSpec, TypeVar

import torch
from torch import distributed
from tqdm import tqdm

P = ParamSpec("P")
T = TypeVar("T")

ON_GPU = torch.cuda.is_available()
DEVICE = torch.device(f"cuda:{os.environ.get('LOCAL_RANK', '0')}" if ON_GPU else "cpu")
RANK = int(os.environ.get("RANK", "0"))
PROCESSES = int(os.environ.get("WORLD_SIZE", "1"))
LOCAL_PROCESSES = int(os.environ.get("LOCAL_WORLD_SIZE", "1"))
IS_LEADER = RANK == 0
# Parameters of glibc's `mallopt`.
M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4


def start(threads: int) -> None:
    """Must come before any work."""
    os.environ["RAYON_NUM_THREADS"] = str(threads)
    torch.set_num_threads(threads)
    # The moments of unused weights decay into denormal numbers, which are very slow.
    torch.set_flush_denormal(True)
    if platform.libc_ver()[0] == "glibc":
        # Otherwise each large tensor gets fresh pages, whose faults take a third of a step.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_MMAP_MAX, 0)
        mallopt(M_TRIM_THRESHOLD, 1 << 30)
    if ON_GPU:
        torch.cuda.set_device(DEVICE)
        torch.backends.cudnn.benchmark = True
        torch.set_float32_matmul_precision("high")
    if PROCESSES > 1:
        # The others wait for the leader's match, however long it takes.
        distributed.init_process_group("nccl" if ON_GPU else "gloo", timeout=timedelta(days=1))


def stop() -> None:
    if PROCESSES > 1:
        distributed.destroy_process_group()


def wait_for_all() -> None:
    if PROCESSES > 1:
        distributed.barrier()


def progress(steps: Iterable[T], name: str, total: int) -> Iterable[T]:
    """Shows a bar for the leader's steps, if there is a terminal."""
    return tqdm(steps, name, total, leave=False, disable=None if IS_LEADER else True)


def compiled(function: Callable[P, T]) -> Callable[P, T]:
    """Compiles for each size of input, on a GPU only: a CPU would need a C++ compiler for it."""
    return torch.compile(function, dynamic=False) if ON_GPU else function
