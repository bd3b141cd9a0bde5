"""Encrypts an edition's files, under names that say nothing of them.

Each file is a 12-byte nonce and then its gzipped content under AES-GCM, with its name as associated data, so that no
file can stand in for another. The edition's manifest maps its paths to those names. The manifest's own name follows
from the key alone. Any other file keeps its name until it changes, so a reader fetches only what is new.
"""

import gzip
import hmac
import json
import mimetypes
import os
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, NamedTuple

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from roller.site.editions.key_file import KEY_BYTES

FOLDER = "assets/encrypted/"

_NONCE_BYTES = 12
_NAME_LENGTH = 32  # hexadecimal digits


class Edition(NamedTuple):
    """The `files` that take the place of the public site's, by path. A reader starts at the address `home`.

    Those that are `on_demand` are saved for use offline only once they have been opened.
    """

    kind: Literal["gm", "handout"]
    title: str
    home: str
    files: Mapping[str, bytes]
    on_demand: Collection[str] = ()


def handout_key(gm_key: bytes, path: str) -> bytes:
    """The key of one handout, from which neither the GM's nor another handout's can be worked out."""
    return _derive(gm_key, f"handout {path}")


def manifest_name(key: bytes) -> str:
    return _derive(key, "manifest").hex()[:_NAME_LENGTH]


def encrypt_edition(edition: Edition, key: bytes) -> dict[str, bytes]:
    """The edition's encrypted files and its manifest, by their paths in the site."""
    cipher = AESGCM(_derive(key, "files"))
    naming_key = _derive(key, "names")
    contents: dict[str, bytes] = {}
    listing: dict[str, tuple[str, str, bool]] = {}
    for path, content in sorted(edition.files.items()):
        name = hmac.new(naming_key, path.encode() + b"\0" + content, "sha256").hexdigest()[:_NAME_LENGTH]
        contents[name] = content
        listing[path] = name, mimetypes.guess_type(path)[0] or "application/octet-stream", path in edition.on_demand
    manifest = {"kind": edition.kind, "title": edition.title, "home": edition.home, "files": listing}
    contents[manifest_name(key)] = json.dumps(manifest).encode()

    def encrypted(name: str) -> bytes:
        nonce = os.urandom(_NONCE_BYTES)
        return nonce + cipher.encrypt(nonce, gzip.compress(contents[name], 4, mtime=0), name.encode())

    with ThreadPoolExecutor(os.cpu_count()) as threads:  # compressing does not hold the interpreter
        return dict(zip((FOLDER + name for name in contents), threads.map(encrypted, contents), strict=True))


def _derive(key: bytes, purpose: str) -> bytes:
    return HKDF(SHA256(), KEY_BYTES, salt=None, info=f"roller {purpose}".encode()).derive(key)
