"""The running interpreter's NVIDIA wheels, whether or not its environment is activated."""

from __future__ import annotations

import os
import sys
from glob import escape, glob


def site_folders() -> list[str]:
    """An empty entry is the current folder, from which nothing is to be loaded."""
    entries = (entry for entry in sys.path if os.path.isabs(entry))
    return [entry for entry in entries if os.path.isdir(os.path.join(entry, "nvidia"))]


def library_folders() -> list[str]:
    patterns = ["nvidia/*/bin", "nvidia/*/bin/*"] if os.name == "nt" else ["nvidia/*/lib"]
    return [
        folder
        for site in site_folders()
        for pattern in [*patterns, "tensorrt_libs"]
        for folder in sorted(glob(os.path.join(escape(site), pattern)))
        if os.path.isdir(folder)
    ]
