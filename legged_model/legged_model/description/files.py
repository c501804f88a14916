"""From a file on disk to XML: size limits, encodings and xacro."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.parsers import expat

from legged_model.errors import InputError, unknown
from legged_model.files.packages import find_resource, package_folders
from legged_model.files.reading import note_input, read_text

MAX_FILE_BYTES = 8_000_000  # the largest real description seen is 0.3 MB
MAX_MACRO_CALLS = 20_000  # a few lines of xacro can otherwise expand for ever
MAX_NESTING = 100

_XACRO_ARGUMENT = re.compile(
    r"""(?:\$\(arg\s+|:arg\s[^>]*?name\s*=\s*["']|\.arg\(["'])([^\s"')]+)"""
)


def read_xml_text(path: Path) -> str:
    """The text with no encoding in its declaration: it would be wrong once written out again."""
    text = read_text(path, MAX_FILE_BYTES, "strict").lstrip()
    return re.sub(r"\A<\?xml[^>]*encoding[^>]*\?>", '<?xml version="1.0"?>', text)


def parse_xml(text: str, path: Path) -> ElementTree.Element:
    """Parse as URDF's own parser does: it knows no namespaces, so `<sensor:camera>` is a name."""
    builder, parser, depth = ElementTree.TreeBuilder(), expat.ParserCreate(), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > MAX_NESTING:
            raise InputError(f"{path} nests its elements over the limit of {MAX_NESTING} deep")
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def refuse_entity(name: str, *_: object) -> None:
        raise InputError(f"{path} declares the XML entity {name!r}; use a xacro property instead")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = builder.data, refuse_entity
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise InputError(f"{path} is not well-formed XML: {error}; mend it there") from None
    return builder.close()


def read_urdf(path: Path, arguments: Mapping[str, str]) -> tuple[str, ElementTree.Element]:
    """The description's text, expanded if it is xacro, and its root element."""
    text = read_xml_text(path)
    root = parse_xml(text, path)
    if path.suffix == ".xacro" or any(e.tag.startswith("xacro:") for e in root.iter()):
        text = _expand(path, arguments)
        if len(text) > MAX_FILE_BYTES:
            raise InputError(f"{path} expands past the size limit of {MAX_FILE_BYTES / 1e6:g} MB")
        root = parse_xml(text, path)
    elif arguments:
        raise InputError(f"{path} is not xacro, so it takes no arguments; remove them")
    for texture in root.iter("texture"):  # once it is found, no picture is written over it
        find_resource(texture.get("filename", ""), path.parent, levels=2)
    return text, root


def _expand(path: Path, arguments: Mapping[str, str]) -> str:
    import xacro

    known: set[str] = set()
    try:
        with _xacro_adapted(path.parent, known):
            document = xacro.process_file(str(path), mappings=dict(arguments))
    except InputError:
        raise
    except Exception as error:  # xacro runs the file's expressions, so anything may come out
        cause = " ".join(str(error).split())
        raise InputError(f"xacro cannot expand {path}: {cause}") from None
    for name in arguments.keys() - known:
        raise unknown("xacro argument", name, sorted(known) or ["(it takes none)"])
    return f'<?xml version="1.0"?>\n{document.documentElement.toprettyxml(indent="  ")}'


@contextmanager
def _xacro_adapted(folder: Path, known_arguments: set[str]) -> Iterator[None]:
    """xacro has no hooks for finding packages, decoding files or limiting its work."""
    import xacro
    import xacro.substitution_args

    parse, call_macro, calls = xacro.parse, xacro.handle_macro_call, 0

    def find(package: str) -> str:
        for found in package_folders(package, folder):
            return str(found)
        raise InputError(
            f"package {package!r} was not found; put it beside the description's package, "
            "source its workspace, or add its parent folder to ROS_PACKAGE_PATH"
        )

    def parse_any_encoding(source: object, filename: str = "") -> Any:
        if source is None:
            source = read_xml_text(Path(filename))
            parse_xml(source, Path(filename))  # an included file is held to the same limits
            known_arguments.update(_XACRO_ARGUMENT.findall(source))
        return parse(source)

    def count_macro(*arguments: object) -> Any:
        nonlocal calls
        calls += 1
        if calls > MAX_MACRO_CALLS:
            raise InputError(f"the xacro file is over the limit of {MAX_MACRO_CALLS} macro calls")
        return call_macro(*arguments)

    replaced = xacro.substitution_args._eval_find, parse, call_macro
    xacro.substitution_args._eval_find = find
    xacro.parse, xacro.handle_macro_call = parse_any_encoding, count_macro
    try:
        yield
    finally:
        xacro.substitution_args._eval_find, xacro.parse, xacro.handle_macro_call = replaced
        while xacro.all_includes:  # the YAML files that it loaded are among them
            note_input(folder / xacro.all_includes.pop())
