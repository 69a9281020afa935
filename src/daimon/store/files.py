"""Private files that several processes share: reading, replacing and locking them."""

import contextlib
import errno
import os
import stat
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.errors import DaimonError
from daimon.model.polling import BRISK, poll

LOCK_SECONDS = 5

if sys.platform == "win32":
    import msvcrt

    _BINARY = os.O_BINARY

    def _set_lock(descriptor: int, held: bool) -> None:
        # Windows keeps readers out of a locked range, so the range lies far past the content.
        os.lseek(descriptor, 1 << 30, os.SEEK_SET)
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK if held else msvcrt.LK_UNLCK, 1)
        os.lseek(descriptor, 0, os.SEEK_SET)

    def _copy_owner(descriptor: int, original: os.stat_result) -> None:
        """A new file inherits its folder's access list."""

else:
    import fcntl

    _BINARY = 0

    def _set_lock(descriptor: int, held: bool) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if held else fcntl.LOCK_UN)

    def _copy_owner(descriptor: int, original: os.stat_result) -> None:
        with ignoring(PermissionError):
            os.fchown(descriptor, original.st_uid, original.st_gid)


def cause(error: OSError) -> str:
    return (error.strerror or str(error)).rstrip(".")


@contextlib.contextmanager
def explained(doing: str, path: Path) -> Iterator[None]:
    """Turns a failure of the disk into a message for the person."""
    try:
        yield
    except OSError as error:
        raise DaimonError(f"Cannot {doing} {path}: {cause(error)}. Mend that and try again.") from error


def make_folder(folder: Path) -> None:
    """Unlike `mkdir(parents=True)`, makes the missing parents private too."""
    if not folder.is_dir():
        if folder.parent != folder:
            make_folder(folder.parent)
        # A Windows profile is private already, and 0o700 in an elevated run would lock the person out.
        inherits = sys.platform == "win32" and folder.is_relative_to(Path.home())
        folder.mkdir(0o777 if inherits else 0o700, exist_ok=True)


def open_private(path: Path, flags: int) -> int:
    """Opens the file, creating it and its folder if need be."""
    flags |= os.O_CREAT | _BINARY
    try:
        return os.open(path, flags, 0o600)
    except FileNotFoundError:
        make_folder(path.parent)
        return os.open(path, flags, 0o600)


def status(path: Path) -> os.stat_result | None:
    """None when there is no file. A dangling link is an error: its content was meant to apply."""
    try:
        found = os.lstat(path)
    except FileNotFoundError:
        return None
    if stat.S_ISLNK(found.st_mode):
        try:
            found = os.stat(path)
        except FileNotFoundError:
            raise OSError(errno.ENOENT, "It links to a file that is missing") from None
    if not stat.S_ISREG(found.st_mode):
        kind = "a folder" if stat.S_ISDIR(found.st_mode) else "a pipe or a device"
        raise OSError(errno.EINVAL, f"It is {kind}, not a file")
    return found


def read(path: Path, megabytes: int = 1) -> bytes:
    """Empty when there is no file."""
    found = status(path)
    if found is None:
        return b""
    if found.st_size > megabytes << 20:
        raise OSError(errno.EFBIG, f"It is larger than {megabytes} MB")
    return path.read_bytes()


def replace(path: Path, content: bytes) -> None:
    """Writes all or nothing, through a symbolic link, keeping the permissions. A new file is private."""
    target = Path(os.path.realpath(path))
    original = status(target)
    if original and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "It is read-only")
    draft = target.with_name(f".{target.name}.{os.urandom(6).hex()}.tmp")
    try:
        with open(open_private(draft, os.O_WRONLY | os.O_EXCL), "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
            if original:
                _copy_owner(file.fileno(), original)
                draft.chmod(stat.S_IMODE(original.st_mode))
        # Windows refuses for as long as a reader has the target open.
        if not poll(lambda: _moved(draft, target), 1 if sys.platform == "win32" else 0):
            os.replace(draft, target)
    finally:
        with ignoring(OSError):
            draft.unlink()


def _moved(source: Path, target: Path) -> bool:
    try:
        os.replace(source, target)
    except PermissionError:
        swallowed()
        return False
    return True


def try_lock(descriptor: int) -> bool:
    try:
        _set_lock(descriptor, True)
    except (BlockingIOError, PermissionError):
        return False
    return True


@contextlib.contextmanager
def locked(path: Path, flags: int = os.O_RDWR) -> Iterator[int]:
    """Opens the file, keeping out other threads and processes. The system frees it if this one dies."""
    descriptor = open_private(path, flags)
    try:
        # No system lock can be awaited with a deadline everywhere.
        if not poll(lambda: try_lock(descriptor), LOCK_SECONDS, BRISK):
            raise TimeoutError(errno.ETIMEDOUT, "Another Daimon process keeps it locked")
        try:
            yield descriptor
        finally:
            _set_lock(descriptor, False)
    finally:
        os.close(descriptor)


def update(path: Path, change: Callable[[bytes], bytes]) -> bool:
    """Replaces the content with `change(content)`, one writer at a time. False if that is the same."""
    with explained("update", path), locked(path.with_name(".lock")):
        before = read(path)
        after = change(before)
        if after != before:
            replace(path, after)
        return after != before
