"""Names and messages from users' files, made safe to show."""

FORMULA_STARTS = ("=", "+", "-", "@")


def printable(text: str) -> str:
    """With no control character, which a terminal would obey and SVG forbids."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def cell_text(text: str) -> str:
    """For a CSV file: no spreadsheet finds a formula in it, even one that splits at semicolons."""
    text = printable(text).replace(";", "_")
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text
