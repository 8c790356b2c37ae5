"""Encrypts the secrets that a database must keep. The key is the user's, and is in no database, so
neither a copy nor a backup gives them away."""

import os
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from types import ModuleType
from typing import TYPE_CHECKING

from pagebase.errors import PagebaseError
from pagebase.extras import needs_extra

if TYPE_CHECKING:
    from cryptography.fernet import Fernet

# A server's users read these messages, so they name no path.
_KEY = "pagebase/secret.key in the server's XDG_CONFIG_HOME, or ~/.config"


def encrypted(secret: str) -> str:
    """The first call makes the key."""
    try:
        if not _key_file().exists():
            _make_key(_key_file())
        return _cipher().encrypt(secret.encode()).decode()
    except OSError as error:
        cause = error.strerror
    except RuntimeError:
        cause = "its user has no home folder, so set XDG_CONFIG_HOME"
    except ValueError:
        cause = "it is damaged; restore it, or delete it and enter every address again"
    raise PagebaseError(f"cannot use the key that encrypts the address to notify ({_KEY}): {cause}")


def decrypted(token: str) -> str | None:
    """None if the key cannot be read, or is another one, as on another machine."""
    with suppress(OSError, RuntimeError, ValueError, _fernet().InvalidToken):
        return _cipher().decrypt(token).decode()
    return None


def _key_file() -> Path:
    folder = Path(os.environ.get("XDG_CONFIG_HOME", ""))
    return (folder if folder.is_absolute() else Path.home() / ".config") / "pagebase/secret.key"


def _fernet() -> ModuleType:
    with needs_extra("web", "a stored secret"):
        from cryptography import fernet

    return fernet


def _cipher() -> "Fernet":
    cipher: Fernet = _fernet().Fernet(_key_file().read_text("utf-8-sig").strip())
    return cipher


def _make_key(file: Path) -> None:
    """Only its owner may read it. It appears whole, and of two that are made at once one wins."""
    file.parent.mkdir(0o700, parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=file.parent, buffering=0) as draft, suppress(FileExistsError):
        draft.write(_fernet().Fernet.generate_key())
        os.fsync(draft.fileno())
        os.link(draft.name, file)
