"""Where the files that a world names are."""

import os
from pathlib import Path
from urllib.parse import unquote, urlsplit

from legged_model.files.packages import is_there, package_folders, search_path
from legged_model.files.reading import note_input

PATH_VARIABLE = "GZ_SIM_RESOURCE_PATH"
OLDER_VARIABLES = ("SDF_PATH", "IGN_GAZEBO_RESOURCE_PATH", "GAZEBO_MODEL_PATH")


class Resources:
    """Looks where Gazebo does, then where a launch file would have told it to."""

    def __init__(self, world: Path) -> None:
        self._near = near = world.parent
        variables = (PATH_VARIABLE, *OLDER_VARIABLES)
        named = [each.absolute() for variable in variables for each in search_path(variable)]
        self._folders = [*named, near, near / "models", near.parent / "models", near.parent]

    @property
    def search_path(self) -> str:
        """With it Gazebo finds, inside included files, what we have found."""
        return os.pathsep.join(dict.fromkeys(map(str, self._folders)))

    def find(self, uri: str, folder: Path) -> Path | None:
        """The file or folder that a file in `folder` means by `uri`."""
        if is_remote(uri):
            return _downloaded(uri)
        scheme, _, rest = uri.replace("\\", "/").rpartition("://")
        folders = self._folders if scheme in ("model", "package") else [folder, *self._folders]
        for each in folders:
            for path in (each / rest, each / unquote(rest)):
                if is_there(path):
                    return note_input(path)
        if scheme in ("model", "package"):
            package, _, inside = rest.partition("/")
            for each in package_folders(package, self._near):
                if is_there(each / inside):
                    self._folders.append(each.parent)
                    return note_input(each / inside)
        return None


def is_remote(uri: str) -> bool:
    """Whether Gazebo would have to download it."""
    return uri.startswith(("http://", "https://"))


def _downloaded(uri: str) -> Path | None:
    """In Fuel's cache. A URL is SERVER/1.0/OWNER/models/NAME[/VERSION[/files/PATH]]."""
    try:
        url = urlsplit(uri)
        _, owner, kind, name, *rest = unquote(url.path).strip("/").split("/")
    except ValueError:
        return None
    cache = Path(os.environ.get("GZ_FUEL_CACHE_PATH") or Path.home() / ".gz" / "fuel")
    model = cache.joinpath(url.netloc, owner.lower(), kind, name.lower())
    found = model.glob("*") if is_there(model) else ()
    versions = [each.name for each in found if each.name.isdecimal()]
    version = rest[0] if rest and rest[0] != "tip" else max(versions, key=int, default="tip")
    path = model.joinpath(version, *rest[2:])
    return note_input(path) if is_there(path) else None
