"""The rules `fetch` and `read`: from a built-in name or a user's file to checked rows."""

import json
from pathlib import Path
from typing import Any

from fuzzyrules.data.builtin import fetch
from fuzzyrules.data.catalog import BUILT_IN
from fuzzyrules.files import write_text
from fuzzyrules.pipeline.jobs import TRY_AGAIN
from fuzzyrules.pipeline.prepared import Prepared
from fuzzyrules.pipeline.user_files import read_user_files


def fetch_built_in(rows: Path, facts: Path, name: str) -> str | None:
    """Succeeds even where no route has the set: the facts then say so, and the run goes on."""
    entry, found = BUILT_IN[name], fetch(name)
    print(*found.failures, sep="\n")
    known = {"builtin": True, "credit": f"{entry.credit}. Licence: {entry.licence}"}
    if found.table is None:
        write_text(rows, "")
        write_text(facts, json.dumps(known | {"missing": "; ".join(found.failures)}))
        return TRY_AGAIN
    known |= {"route": f"{found.route}: {found.source}", "sha256": entry.digest}
    _store(Prepared(found.X, found.y), known, rows, facts)
    return None


def read_own(
    rows: Path,
    facts: Path,
    sources: list[str],
    sha256: list[str],
    target: str | int | None,
    roles: dict[str, str | int],
    options: dict[str, Any],
) -> None:
    """`sources` are the user's table and, perhaps, a separate test table."""
    data, notes = read_user_files(sources, target, roles, options)
    print(*notes, sep="\n")
    route = " and ".join(Path(source).name for source in sources)
    _store(data, {"route": route, "sha256": " ".join(sha256), "notes": notes}, rows, facts)


def _store(data: Prepared, known: dict[str, Any], rows: Path, facts: Path) -> None:
    data.save(rows)
    shape = {"rows": len(data.y), "features": data.X.shape[1]}
    write_text(facts, json.dumps(known | shape | {"classes": list(map(str, data.classes))}))
