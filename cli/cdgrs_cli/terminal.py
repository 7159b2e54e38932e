"""What commands print: data on standard output, all else on standard error, users' text as text."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from google.protobuf.message import Message

# Control characters, and those that end a line or turn its direction around.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Return the text on one line, with whatever a terminal would act on spelt as in JSON."""
    return _ACTIVE.sub(lambda found: json.dumps(found[0]).strip('"').replace("\x7f", r"\u007f"), text)


def note(text: str) -> None:
    """Print a line that is not data."""
    print(printable(text), file=sys.stderr)


def note_gaps(unreachable: Iterable[str], stale: bool = False) -> None:
    """Say what an answer had to do without."""
    if missing := ", ".join(unreachable):
        note(f"warning: answered without {missing}")
    if stale:
        note("warning: recent writes may be missing")


def note_next_page(token: str) -> None:
    """Say how to get the next page, if there is one."""
    if token:
        note(f"More: --page-token={token}")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns, leaving out those that are empty in every row."""
    from rich.cells import cell_len

    body = [[_shown(cell) for cell in row] for row in rows]
    lines = [list(map(printable, header)), *body]
    widths = {
        column: max(cell_len(line[column]) for line in lines)
        for column in range(len(header))
        if not body or any(row[column] for row in body)
    }
    for line in lines:
        print("  ".join(line[i] + " " * (width - cell_len(line[i])) for i, width in widths.items()).rstrip())


def _shown(cell: object) -> str:
    return "" if cell is None else f"{cell:.4g}" if isinstance(cell, float) else printable(str(cell))


def as_dict(message: "Message") -> dict[str, Any]:
    """Return a message as JSON values, with the contract's field names and its zeros written out."""
    from google.protobuf.json_format import MessageToDict

    return MessageToDict(message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True)


def print_json(message: "Message") -> None:
    """Print a message as JSON."""
    print("\n".join(map(printable, json.dumps(as_dict(message), indent=2, ensure_ascii=False).split("\n"))))


def print_fields(*messages: "Message") -> None:
    """Print the fields that are set, one a line."""
    fields = {name: value for message in messages for name, value in as_dict(message).items()}
    for name, value in fields.items():
        if value not in ("", [], {}):
            print(
                printable(
                    f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
                )
            )


def report(
    message: "Message", as_json: bool, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    """Print a response as JSON, or the table that sums it up."""
    if as_json:
        print_json(message)
    else:
        print_table(header, rows)


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Show a bar if standard error is a terminal, and yield the function that advances it."""
    if not sys.stderr.isatty():
        yield lambda count: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total)
        yield lambda count: bar.advance(task, count)
