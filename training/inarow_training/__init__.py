"""Trains the engine's network, and the teacher that it learns from. See `docs/training.md`."""

import os

# PyTorch's threads otherwise spin as they wait, which on a busy machine is many times slower.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
