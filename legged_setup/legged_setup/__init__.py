"""The Python libraries that apt lacks or has too old. Nothing here needs one of them."""
