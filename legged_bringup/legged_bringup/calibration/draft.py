"""The settings file while it is being calibrated. It takes the old one's place only when whole."""

import contextlib
import io
import itertools
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import YAMLError

from legged_model import InputError, Robot, load_robot
from legged_model.files.reading import read_text
from legged_model.files.writing import replacing
from legged_model.settings.schema import MAX_BYTES


class Draft:
    """Each change is saved beside `path`, so that an interrupted calibration can go on."""

    def __init__(self, path: Path, step: str = "") -> None:
        self.path, tag = path, f"unfinished-{step}".rstrip("-")
        self.unfinished = path.with_name(f"{path.stem}.{tag}.yaml")
        self._yaml = YAML()  # it keeps the owner's comments
        self._yaml.width, self._yaml.preserve_quotes = 4096, True
        self._data: Any = None

    @property
    def can_resume(self) -> bool:
        """Not if the settings have been edited since, as those edits would be lost."""
        files = (self.unfinished, self.path)
        draft, settings = (file.stat().st_mtime if file.exists() else 0.0 for file in files)
        return draft > 0 and draft >= settings

    def load(self, source: Path | str) -> None:
        """From a file, or from the text of one."""
        text = source if isinstance(source, str) else read_text(source, MAX_BYTES)
        try:
            self._data = self._yaml.load(text)
        except YAMLError as error:  # it is stricter than the reader of settings
            cause = " ".join(str(error).split())[:200]
            raise InputError(f"{self.path} can't be edited ({cause}); mend that line") from None

    def robot(self) -> Robot:
        """As the draft now describes it."""
        self._save()
        return load_robot(self.unfinished)

    def section(self, *keys: str) -> dict[str, Any]:
        """What is stated under these keys."""
        found = self._data
        for key in keys:
            found = {str(name): value for name, value in found.items()}.get(key) or {}
        return dict(found)

    def state(self, *keys: str, **values: object) -> None:
        """Set values in a section, or in one joint's. None takes a key out."""
        parent = self._data
        for key in keys[:-1]:
            parent[key] = parent.get(key) or CommentedMap()
            parent = parent[key]
        name = next((each for each in parent if str(each) == keys[-1]), keys[-1])
        section = parent.get(name)
        if section is None or section.anchor.value or section.merge:  # others may share it
            section = CommentedMap(self.section(*keys))
            section.fa.set_flow_style()
        for key, value in values.items():
            if value is not None:
                section[key] = value
            elif key in section:
                del section[key]
        if section or name in parent:
            parent[name] = section
        self._save()

    def forget(self, joints: Iterable[str], *keys: str) -> None:
        """Take these keys from each of the joints."""
        for joint in joints:
            if set(keys) & set(self.section("joints", joint)):
                self.state("joints", joint, **dict.fromkeys(keys))

    def finish(self) -> Path | None:
        """Gives where the old file is kept, if there was one."""
        self.robot()  # it must load
        names = (self.path.with_name(f"{self.path.stem}.old{n}.yaml") for n in itertools.count(1))
        kept = next(name for name in names if not name.exists()) if self.path.exists() else None
        with self._writing():
            if kept:
                shutil.copy2(self.path, kept)
            with replacing(self.path.resolve()) as new:
                shutil.copyfile(self.unfinished, new)
            self.unfinished.unlink()
        return kept

    def _save(self) -> None:
        self._yaml.dump(self._data, text := io.StringIO())
        with self._writing(), replacing(self.unfinished) as new:
            new.write_text(text.getvalue(), encoding="utf-8")

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"cannot write in {self.path.parent}: {error.strerror}") from None
