"""The bytes of an ink file, within the limit on its size."""

from pathlib import Path

from .ink import MAX_FILE_BYTES, InkError


def read_capped(file: Path | str | int) -> bytes:
    """A whole file, by name or by descriptor. Raises InkError, which leaves it to the caller to name the file."""
    try:
        with open(file, "rb", closefd=not isinstance(file, int)) as stream:
            # One byte over the limit is enough to refuse a file, even one that never ends.
            data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InkError(str(error.strerror).lower()) from error
    check_file_size(data)
    return data


def check_file_size(data: bytes) -> None:
    if len(data) > MAX_FILE_BYTES:
        raise InkError(f"the file is larger than {MAX_FILE_BYTES // 2**20} MiB")
