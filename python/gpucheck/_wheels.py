"""The running interpreter's NVIDIA wheels, whether or not its environment is activated."""

from __future__ import annotations

import os
import sys
from glob import escape, glob


def site_folders() -> list[str]:
    """Less the current folder, which -c and -m put first, as nothing is to be loaded from it."""
    folders = [entry for entry in sys.path if os.path.isabs(entry) and os.path.isdir(entry)]
    starts_here = folders and folders[0] == sys.path[0] and os.path.samefile(folders[0], os.curdir)
    return folders[1:] if starts_here else folders


def library_folders() -> list[str]:
    patterns = ["nvidia/*/bin", "nvidia/*/bin/*"] if os.name == "nt" else ["nvidia/*/lib"]
    return [
        folder
        for site in site_folders()
        for pattern in [*patterns, "tensorrt_libs", "torch/lib"]
        for folder in sorted(glob(os.path.join(escape(site), pattern)))
        if os.path.isdir(folder)
    ]
