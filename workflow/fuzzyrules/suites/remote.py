"""Any set of UCI or OpenML by its number, downloaded once into the user's cache folder."""

import hashlib
import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from fuzzyrules.data.download import Patience, get, get_from_uci, is_offline, reason_of
from fuzzyrules.errors import InputError
from fuzzyrules.files import atomic_path, write_text

_OPENML = "https://www.openml.org/api/v1/json/data/{}"
_PATIENCE = Patience(timeout=300)  # some sets are hundreds of megabytes


class Unavailable(InputError):
    """The set could not be downloaded now, but may be later."""


@dataclass(frozen=True)
class Description:
    """What a repository says of a set's columns and origin."""

    targets: list[str]
    not_features: list[str]
    categorical: list[str]
    credit: str


def download(
    repository: str, number: int, patience: Patience = _PATIENCE
) -> tuple[Path, Description]:
    """The cached file of set `number` of "uci" or "openml", and its description."""
    getter, suffix = {"uci": (_from_uci, ".csv"), "openml": (_from_openml, ".arff")}[repository]
    table = _cache_folder() / f"{repository}-{number}{suffix}"
    about = table.with_suffix(".json")
    if not (table.is_file() and about.is_file()):
        if is_offline():
            raise Unavailable("it is not cached, and FUZZYRULES_OFFLINE forbids a download")
        try:
            content, description = patience.run(lambda: getter(number))
        except Exception as error:  # ucimlrepo passes on whatever its parsers raise
            raise Unavailable(f"download failed: {reason_of(error)}") from None
        try:
            with atomic_path(table) as scratch:
                scratch.write_bytes(content)
            write_text(about, json.dumps(asdict(description)))
        except OSError as error:
            raise InputError(
                f"{table.parent}: {error.strerror}; set FUZZYRULES_DATA to a folder for downloads"
            ) from None
    return table, Description(**json.loads(about.read_bytes()))


def _cache_folder() -> Path:
    given = os.environ.get("FUZZYRULES_DATA")
    folder = Path(given).expanduser() if given else user_cache_path("fuzzyrules") / "datasets"
    # A mirror may serve other rows under the same number.
    mirror = os.environ.get("FUZZYRULES_MIRROR")
    return folder / hashlib.sha256(mirror.encode()).hexdigest()[:12] if mirror else folder


def _from_uci(number: int) -> tuple[bytes, Description]:
    found = get_from_uci(number, dtype=str, keep_default_na=False)  # the cells as they are written
    about, columns = found.metadata, found.variables.to_dict("records")
    features = [column for column in columns if column["role"] == "Feature"]
    credit = [
        about.name,
        ", ".join(about.creators or []),
        f"UCI Machine Learning Repository, id {number}",
        about.dataset_doi and f"doi:{about.dataset_doi}",
    ]
    table = found.data.original[[column["name"] for column in columns]]
    return table.to_csv(index=False).encode(), Description(
        targets=[column["name"] for column in columns if column["role"] == "Target"],
        not_features=[column["name"] for column in columns if column not in features],
        categorical=[column["name"] for column in features if column.get("type") == "Categorical"],
        credit="; ".join(filter(None, credit)),
    )


def _from_openml(number: int) -> tuple[bytes, Description]:
    about = json.loads(get(_OPENML.format(number)))["data_set_description"]
    content = get(about["url"])
    actual = hashlib.md5(content, usedforsecurity=False).hexdigest()
    if about.get("md5_checksum", actual) != actual:
        raise ValueError("the file does not match OpenML's checksum")
    targets = _names(about.get("default_target_attribute"))
    left_out = _names(about.get("ignore_attribute")) + _names(about.get("row_id_attribute"))
    licence = f". Licence: {about['licence']}" if about.get("licence") else ""
    credit = [about.get("name"), ", ".join(_names(about.get("creator"))), f"OpenML, id {number}"]
    return content, Description(
        targets,
        targets + left_out,
        categorical=[],
        credit="; ".join(filter(None, credit)) + licence,
    )


def _names(given: Any) -> list[str]:
    """OpenML writes several names as a list, or as one text with commas."""
    names = given.split(",") if isinstance(given, str) else given or []
    return [name.strip(' "') for name in names]
