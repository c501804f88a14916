"""Gives back the memory that a node needed only to start."""

import ctypes
import gc
import mmap
import re
from pathlib import Path

# The compiler, and what reads a description and finds its stance.
START_UP_LIBRARIES = r"/(?:llvmlite|scipy|coal)/|/lib(?:coal|assimp)\.so"
# A read-only mapping, none of whose pages differs from the file's.
CLEAN_MAPPING = re.compile(
    rf"^(\w+)-(\w+) r-.p .*(?:{START_UP_LIBRARIES}).*\n(?:[A-Z].*\n)*?Anonymous: +(\d+) kB", re.M
)


def release_start_up_memory() -> None:
    """Call it once the kernels are loaded. A page that is needed again comes back by itself."""
    libc = ctypes.CDLL(None)
    gc.collect()
    if trim := getattr(libc, "malloc_trim", None):  # glibc keeps what was freed unless it is asked
        trim(0)
    mappings = Path("/proc/self/smaps").read_text(errors="replace")
    for first, last, changed in CLEAN_MAPPING.findall(mappings):
        if changed == "0":
            start, end = int(first, 16), int(last, 16)
            libc.madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), mmap.MADV_DONTNEED)
