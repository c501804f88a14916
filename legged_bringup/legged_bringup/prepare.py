"""The last step of `./run`'s set-up: what would otherwise be done on first use."""

import sys

from legged_bringup.messages import ensure_messages
from legged_model.errors import InputError


def main() -> None:
    try:
        ensure_messages()
    except InputError as error:
        sys.exit(f"run: {error}")


if __name__ == "__main__":
    main()
