"""Keeps a report folder true to its results without ever deleting a file of the user's."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

_RECORD = ".report.json"


def publish(folder: Path, files: Mapping[str, bytes], stamp: str) -> None:
    """Write `files` (by relative path), made from the results that `stamp` identifies.

    A file of an earlier report stays while it is still true. It goes when the results have changed, or when
    the CSV beside it now holds other numbers. Only files that are byte for byte as we wrote them can go.
    """
    earlier_stamp, earlier = _read(folder / _RECORD)
    record = {name: _digest(content) for name, content in files.items()}
    # The record only confirms files that are found in the folder, so it cannot point anywhere else.
    for path in [*folder.glob("report.html"), *folder.glob("figures/*"), *folder.glob("tables/*")]:
        name = path.relative_to(folder).as_posix()
        if name in files or name not in earlier or not path.is_file():
            continue
        if _digest(path.read_bytes()) != earlier[name]:
            continue
        numbers = Path(name).with_suffix(".csv").as_posix()
        if stamp != earlier_stamp or (numbers in files and record[numbers] != earlier.get(numbers)):
            path.unlink()
        else:
            record[name] = earlier[name]
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    if record or earlier:
        text = json.dumps({"results": stamp, "files": record}, indent=1, sort_keys=True)
        (folder / _RECORD).write_bytes(f"{text}\n".encode())


def _read(path: Path) -> tuple[str, dict[str, str]]:
    """What the last report wrote. Without a sound record, nothing in the folder counts as ours."""
    try:
        record = json.loads(path.read_bytes())
        return record["results"], dict(record["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return "", {}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
