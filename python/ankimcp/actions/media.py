from __future__ import annotations

import base64
import fnmatch
import hashlib
import os
import unicodedata
from pathlib import Path
from typing import Literal

from anki.collection import Collection

from ..errors import ActionError
from ..registry import reads, writes


@reads("getMediaDirPath")
def get_media_dir_path(col: Collection) -> str:
    return col.media.dir()


@reads("getMediaFilesNames")
def get_media_files_names(col: Collection, pattern: str = "*") -> list[str]:
    return fnmatch.filter(os.listdir(col.media.dir()), pattern)  # noqa: PTH208 (several times as fast)


@reads("retrieveMediaFile")
def retrieve_media_file(col: Collection, filename: str) -> str | Literal[False]:
    file = _media_file(col, filename)
    return base64.b64encode(file.read_bytes()).decode() if file.is_file() else False


@reads("mediaDigests")
def media_digests(col: Collection, names: list[str]) -> list[str | None]:
    files = (_media_file(col, name) for name in names)
    return [hashlib.sha256(file.read_bytes()).hexdigest() if file.is_file() else None for file in files]


@writes("storeMediaFile")
def store_media_file(
    col: Collection,
    filename: str,
    data: str | None = None,
    path: str | None = None,
    skipHash: str | None = None,
    deleteExisting: bool = True,
) -> str | None:
    """There is no `url`: the server downloads, so that its address guards see every hop."""
    if data:
        content = base64.b64decode(data)
    elif path:
        content = Path(path).read_bytes()
    else:
        raise ActionError('You must provide a "data", "path", or "url" field.')
    if skipHash and skipHash == hashlib.md5(content, usedforsecurity=False).hexdigest():
        return None
    if deleteExisting:
        delete_media_file(col, filename)
    return col.media.write_data(filename, content)


@writes("deleteMediaFile")
def delete_media_file(col: Collection, filename: str) -> None:
    file, composed = Path(col.media.dir()) / Path(filename).name, _media_file(col, filename)
    if file.is_file():
        # Anki's list of what to sync has the composed name, which on a Mac is the same file.
        is_same = composed.is_file() and composed.samefile(file)
        col.media.trash_files([composed.name if is_same else file.name])


def _media_file(col: Collection, filename: str) -> Path:
    return Path(col.media.dir()) / unicodedata.normalize("NFC", Path(filename).name)
