"""Saving a file so that a crash, a power cut or a full disk leaves either the old contents or the new."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path


class SaveError(OSError):
    """A file was not saved. The message is one line that names the file and the cause."""


def save_atomically(path: Path, data: bytes) -> None:
    """Replace `path`, making its folders if need be, and return once the data is on the disk."""
    try:
        target = Path(os.path.realpath(path))  # Write through a symbolic link, not over it.
        _make_folder(target.parent)
        _replace(target, data)
        _sync_folder(target.parent)
    except OSError as error:
        raise SaveError(f"cannot save {path}: {error.strerror or error}") from error


def _replace(target: Path, data: bytes) -> None:
    if target.exists() and not target.is_file():
        raise OSError("it is not a regular file")
    temporary = target.with_name(f".nibmath-{secrets.token_hex(8)}.tmp")
    try:
        with temporary.open("xb") as file:
            # A new file has no mode to keep, and FAT refuses to set one.
            with suppress(FileNotFoundError, PermissionError):
                shutil.copymode(target, temporary)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    except BaseException:
        with suppress(OSError):
            temporary.unlink()
        raise


def _make_folder(folder: Path) -> None:
    if not folder.exists():
        _make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        _sync_folder(folder.parent)


def _sync_folder(folder: Path) -> None:
    """A new name survives a power cut only once its folder is synced."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
