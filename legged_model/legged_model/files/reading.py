"""Users' files as text, and the record of what was read, which no output may replace."""

import io
import json
import re
from pathlib import Path

from legged_model.errors import InputError

INPUTS: set[Path] = set()  # absolute; all that this process has read
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf-16)([\w.-]+)""", re.I)


def note_input(path: Path) -> Path:
    """Protect a file that is read by other means than `read_text`, and give it back."""
    INPUTS.add(path.absolute())
    return path


def open_text(path: Path, errors: str = "replace") -> io.TextIOWrapper:
    """Decoded by its XML declaration or its byte-order mark, or else as UTF-8."""
    file = path.open("rb")
    declared = _DECLARED.match(head := file.peek())
    encoding = declared[1].decode() if declared else json.detect_encoding(head)
    return io.TextIOWrapper(file, encoding, errors)


def read_text(path: Path, max_bytes: int, errors: str = "replace") -> str:
    """All of a regular file. `errors` is `open`'s: by default a stray byte does no harm."""
    try:
        if not path.is_file():
            raise InputError(f"there is no file {path}; give the path of the file itself")
        if path.stat().st_size > max_bytes:
            raise InputError(f"{path} is over the size limit of {max_bytes / 1e6:g} MB")
        with open_text(note_input(path), errors) as file:
            return file.read()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from None
    except (UnicodeError, LookupError) as error:
        raise InputError(f"cannot decode {path} ({error}); save it as UTF-8") from None
