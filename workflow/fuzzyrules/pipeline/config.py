"""The experiment's settings. config.yaml shows the defaults; docs/configuration.md, the rest."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    ValidationInfo,
    model_validator,
)

from fuzzyrules.data.catalog import BUILT_IN
from fuzzyrules.learners import defaults
from fuzzyrules.learners.registry import BASELINES, LEARNERS, STANDARD_GRIDS
from fuzzyrules.suites import catalog

METHODS = [name.removesuffix("-de") for name in LEARNERS if name.endswith("-de")]
RECORDED_PROTOCOL = {"protocol": "kfold", "folds": 5, "seeds": 1}
_FILE_ENDINGS = (
    *(".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".arff", ".parquet", ".gz", ".zip"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".sav", ".zsav", ".dta"),
)
DEFAULT_LEARNERS = [
    *LEARNERS,
    *({"name": f"{m}-de-simplified", "learner": f"{m}-de", "simplify": True} for m in METHODS),
    *(name for name, baseline in BASELINES.items() if not baseline.extra),
]


def check_choice(value: str, choices: Iterable[str], what: str, near: Iterable[str] = ()) -> None:
    """Refuse a value that is not among the choices, with the nearest one or else all of them."""
    if value not in (known := list(choices)):
        nearest = [*near, *get_close_matches(value, known, n=1)]
        hint = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(known)}"
        raise ValueError(f"there is no {what} {value!r}; {hint}")


def _matching(pattern: str, wanted: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"{text!r} is not {wanted}")
        return text

    return AfterValidator(check)


def _no_truth_value(value: Any) -> Any:
    if isinstance(value, bool):  # YAML reads `yes` as true, which would pass as 1
        raise ValueError(f"should be a number, not {str(value).lower()}")
    return value


def _pairs_or(pairs: Any, other: Any) -> Any:
    """A type that is `pairs` for key: value pairs, so that a fault is told of one branch alone."""
    branch = Discriminator(lambda v: "<pairs>" if isinstance(v, dict | BaseModel) else "<other>")
    return Annotated[Annotated[pairs, Tag("<pairs>")] | Annotated[other, Tag("<other>")], branch]


def _with_numbers(value: Any) -> Any:
    """YAML 1.1 reads 1e-3 as text, which nobody means by it."""
    if isinstance(value, dict):
        return {key: _with_numbers(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_with_numbers(each) for each in value]
    is_number = isinstance(value, str) and re.fullmatch(r"[-+]?\d+(\.\d*)?[eE][-+]?\d+", value)
    return float(value) if is_number else value


Name = Annotated[  # becomes part of a file name
    str, _matching(r"[^\W_][\w.+-]{0,49}", "a name of at most 50 letters, digits and _ . + -")
]
ImportPath = Annotated[
    str, _matching(r"(?!\d)\w+(\.\w+)*[.:]\w+(\.\w+)*", "an import path such as my_module.MyClass")
]
Whole = Annotated[int, BeforeValidator(_no_truth_value)]
Count = Annotated[Whole, Field(ge=1)]
Number = Annotated[float, BeforeValidator(_no_truth_value), Field(allow_inf_nan=False)]
Positive = Annotated[Number, Field(gt=0)]
Share = Annotated[Number, Field(ge=0, le=1)]
Column = str | Count  # a name, or a position counted from 1
Label = bool | int | float | str  # as YAML read it; `labels.find` matches it to a class
Setting = Annotated[Any, AfterValidator(_with_numbers)]
Choices = dict[str, Annotated[list[Setting], Field(min_length=1)]]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", serialize_by_alias=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: Any) -> Any:
        given = cls._from_text(given) if isinstance(given, str) else given
        if isinstance(given, dict):
            keys = [field.alias or name for name, field in cls.model_fields.items()]
            for key in given:
                check_choice(str(key), keys, "key")
        return given

    @classmethod
    def _from_text(cls, text: str) -> Any:
        """What a bare word stands for in this place."""
        return text


class Dataset(Section):
    """A named set, one of UCI or OpenML, or files of the user's."""

    path: Path | None = None
    partitions: Path | None = None
    uci: Count | None = None
    openml: Count | None = None
    name: Name = Field(default_factory=lambda known: _default_name(known))
    positive: Label | None = None
    target: Column | None = None
    group: Column | None = None
    folds: Column | None = None
    test_path: Path | None = None
    test_sheet: str | Count | None = None
    # The reader's options, as in `data.options.ReadOptions`
    sheet: str | Count | None = None
    header: bool | None = None
    header_row: Count | None = None
    skip_rows: list[Count] = []
    keep_rows: list[Count] = []
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    categorical: list[Column] = []
    ignore: list[Column] = []
    keep: list[Column] = []
    gaps: list[Annotated[str, Field(coerce_numbers_to_str=True)]] = []
    leak_guard: bool = True

    @classmethod
    def _from_text(cls, text: str) -> Any:
        # keel.glass is a name, and so is the slip keel.glas, but keel.csv is a file.
        in_suite = text.startswith(catalog.PREFIX) and not text.lower().endswith(_FILE_ENDINGS)
        return {"path" if Path(text).suffix and not in_suite else "name": text}

    @model_validator(mode="after")
    def _check(self) -> Self:
        origins = [key for key in ("path", "partitions", "uci", "openml") if getattr(self, key)]
        if len(origins) > 1:
            raise ValueError(f"give either {origins[0]} or {origins[1]}, not both")
        if not origins:
            if "name" not in self.model_fields_set:
                raise ValueError("give the name of a built-in data set, or the path of a file")
            if self.name not in catalog.SETS:
                _check_built_in(self.name)
        given = self.model_dump(exclude_defaults=True, exclude={"name", "positive", *origins})
        if self.path is None:
            allowed = {"target", "categorical", "ignore", "keep", "gaps"} if origins else set()
            allowed |= {"group", "folds"} if self.uci or self.openml else set()
            if extra := [key for key in given if key not in allowed]:
                raise ValueError(f"{extra[0]} is for a file of your own, and needs a path")
        if sum(map(bool, (self.group, self.folds, self.test_path or self.test_sheet))) > 1:
            raise ValueError("give only one of group, folds and test_path or test_sheet")
        return self

    @property
    def is_own(self) -> bool:
        """Whether its rows come from the user's files."""
        return bool(self.path or self.partitions)

    @property
    def is_named(self) -> bool:
        """Whether its name alone says which rows it has: the paper's sets and the suites'."""
        return not (self.is_own or self.uci or self.openml)


def _check_built_in(name: str) -> None:
    """Too many sets are in the suites to list, so they are only offered as near misses."""
    near = get_close_matches(
        catalog.PREFIX + name.removeprefix(catalog.PREFIX), catalog.SETS, 1, 0.8
    )
    check_choice(name, [*BUILT_IN, *catalog.SUITES], "built-in data set", near)


def _with_suites_spelt_out(datasets: list[Dataset]) -> list[Dataset]:
    """A set that is also listed by itself, or in an earlier suite, is not repeated."""
    listed = {each.name for each in datasets if each.is_named}
    found = []
    for each in datasets:
        if not (each.is_named and each.name in catalog.SUITES):
            found.append(each)
            continue
        names = [name for name in catalog.members(each.name) if name not in listed]
        found += [each.model_copy(update={"name": name}) for name in names]
        listed.update(names)
    return found


def _default_name(known: dict[str, Any]) -> str:
    for repository in ("uci", "openml"):
        if known.get(repository):
            return f"{repository}-{known[repository]}"
    path, pattern = known.get("path"), known.get("partitions")
    stem = path.stem if path else pattern.parent.name if pattern else ""
    return re.sub(r"[^\w.+-]+", "_", stem).strip("_.+-")[:50] or "data"


class OwnMetric(Section):
    """A function of the user's, called like those of `sklearn.metrics`."""

    name: Name
    import_path: ImportPath = Field(alias="import")
    params: dict[str, Setting] = {}
    higher_is_better: bool = True


if TYPE_CHECKING:
    Metric = OwnMetric | str
    Grid = Choices | Literal["standard"]
    Simplify = dict[str, Setting] | bool
else:
    Metric = _pairs_or(OwnMetric, str)
    Grid = _pairs_or(Choices, Literal["standard"])
    Simplify = _pairs_or(dict[str, Setting], bool)


class Imported(Section):
    """An object made by calling what an import path names."""

    import_path: ImportPath = Field(alias="import")
    params: dict[str, Setting] = {}


class Entry(Section):
    """What clustering methods and learners have in common; unset limits come from `Config`."""

    name: Name
    import_path: ImportPath | None = Field(None, alias="import")
    params: dict[str, Setting] = {}
    fits_per_job: Count | None = None
    time_limit: Positive | None = None
    mem_mb: Count | None = None
    runtime: Count | None = None
    threads: Count = 1

    @classmethod
    def _from_text(cls, text: str) -> Any:
        return {"name": text}


class Method(Entry):
    """A clustering method of the grid."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.import_path is None:
            check_choice(self.name, METHODS, "clustering method")
        elif self.name in METHODS:
            raise ValueError(f"{self.name!r} is a built-in method; give yours another name")
        return self


class Learner(Entry):
    """A learner of the comparison or, with `sweep`, one for each combination of settings."""

    learner: str | None = None
    grid: Grid | None = None
    sweep: Choices = {}
    label_noise: Share = 0
    encode: bool | None = None
    simplify: Simplify = False

    @property
    def built_in(self) -> str | None:
        """The built-in learner that it stands for, unless it imports one."""
        return None if self.import_path else self.learner or self.name

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.import_path and self.learner:
            raise ValueError("give either import or learner, not both")
        if self.grid == "standard" and self.built_in not in STANDARD_GRIDS:
            raise ValueError(f"{self.built_in or self.name} has no standard grid; list its values")
        if self.simplify is not False and self.built_in in BASELINES:
            raise ValueError(f"simplify is for rule learners, and {self.built_in} is a baseline")
        tuned = self.grid if isinstance(self.grid, dict) else {}
        keys = [*self.params, *tuned, *self.sweep, *(["label_noise"] * bool(self.label_noise))]
        _check_distinct(keys, "parameter")
        for share in self.sweep.get("label_noise", []):
            if not (isinstance(share, int | float) and 0 <= share <= 1):
                raise ValueError(f"label_noise should be a share from 0 to 1, not {share!r}")
        return self


class ClusterRange(Section):
    min: Count = 2
    max: Count | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.max is not None and self.max < self.min:
            raise ValueError(f"max ({self.max}) is less than min ({self.min})")
        return self


class Evolution(Section):
    population: Annotated[Whole, Field(ge=4)] = defaults.POPULATION
    generations: Annotated[Whole, Field(ge=0)] = defaults.GENERATIONS
    mutation: Annotated[Number, Field(ge=0, le=2)] = defaults.MUTATION
    crossover: Share = defaults.CROSSOVER


class TwoStage(Section):
    initial_slope: Positive = defaults.INITIAL_SLOPE
    min_width: Annotated[Number, Field(gt=0, le=1)] = defaults.MIN_WIDTH
    slope_bounds: tuple[Positive, Positive] = defaults.SLOPE_BOUNDS
    level_margin: Annotated[Number, Field(ge=0)] = defaults.LEVEL_MARGIN
    rule_price: Share = defaults.RULE_PRICE
    cluster_rows: Annotated[Whole, Field(ge=2)] = defaults.CLUSTER_ROWS
    fuzzifier: Annotated[Number, Field(gt=1)] | Literal["auto"] = "auto"
    optimizer: Imported | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.slope_bounds[0] > self.slope_bounds[1]:
            raise ValueError("slope_bounds should be [low, high]")
        return self


class Config(Section):
    """The whole config file."""

    model_config = ConfigDict(validate_default=True)

    datasets: Annotated[
        list[Dataset], Field(min_length=1), AfterValidator(_with_suites_spelt_out)
    ] = Field(default_factory=lambda: list[Any](BUILT_IN))
    outdir: Path = Path("results")
    store: Path | None = None
    protocol: Literal["holdout", "kfold"] = "holdout"
    seeds: Annotated[Count, Field(le=10_000)] = 10
    test_size: Annotated[Number, Field(gt=0, lt=1)] = 0.2
    folds: Annotated[Whole, Field(ge=2, le=10_000)] = 10
    clustering: list[Method] = Field(default_factory=lambda: list[Any](METHODS))
    n_clusters: ClusterRange = ClusterRange()
    de: Evolution = Evolution()
    two_stage: TwoStage = TwoStage()
    learners: list[Learner] = Field(default_factory=lambda: list[Any](DEFAULT_LEARNERS))
    grid: Literal["standard"] | None = None
    recorded: bool = False
    metrics: list[Metric] = []
    rank_by: str | None = None
    positive: Label | None = None
    control: str | None = None
    fits_per_job: Count | None = None
    time_limit: Positive = 600

    @property
    def ranking_metric(self) -> str:
        """What ranks, tests, plots and grids go by."""
        if self.rank_by:
            return self.rank_by
        names = {each.name if each.is_named else "" for each in self.datasets}
        standard, imbalanced = (set(catalog.members(suite)) for suite in catalog.SUITES)
        is_imbalanced = names >= imbalanced or (names <= imbalanced and not names <= standard)
        return "balanced_accuracy" if is_imbalanced else "accuracy"

    @property
    def ranking_entry(self) -> str | dict[str, Any]:
        """The entry of `all_metrics` that `ranking_metric` names."""
        own = {each["name"]: each for each in self.all_metrics if isinstance(each, dict)}
        return own.get(self.ranking_metric, self.ranking_metric)

    @property
    def all_metrics(self) -> list[str | dict[str, Any]]:
        """`metrics` as plain data, with the one to rank by among them."""
        listed = self.model_dump(include={"metrics"})["metrics"]
        names = [each if isinstance(each, str) else each["name"] for each in listed]
        return list(listed if self.ranking_metric in names else [*listed, self.ranking_metric])

    def grid_of(self, entry: Learner) -> Choices:
        """An entry's own grid, or the part of its standard one that it does not set itself."""
        wanted = (self.grid or {}) if entry.grid is None else entry.grid
        if isinstance(wanted, dict):
            return wanted
        standard = STANDARD_GRIDS.get(entry.built_in or "", {})
        return {
            key: each for key, each in standard.items() if key not in entry.params | entry.sweep
        }

    def positive_of(self, dataset: Dataset) -> Label | None:
        return self.positive if dataset.positive is None else dataset.positive

    @model_validator(mode="before")
    @classmethod
    def _follow_recording(cls, given: Any, info: ValidationInfo) -> Any:
        """`recorded` changes the defaults. The context may say which keys the user stated."""
        if not (isinstance(given, dict) and given.get("recorded") is True):
            return given
        implied = RECORDED_PROTOCOL | {"clustering": [], "learners": []}
        stated = (info.context or {}).get("stated", given)
        usual = {
            key: cls.model_fields[key].get_default(call_default_factory=True) for key in implied
        }
        return given | {
            key: value
            for key, value in implied.items()
            if key not in stated and given.get(key, usual[key]) == usual[key]
        }

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (self.clustering or self.learners or self.recorded):
            raise ValueError("clustering and learners are both empty, which leaves nothing to do")
        _check_distinct([each.name for each in self.datasets], "data set")
        _check_distinct([each.name for each in self.clustering], "clustering method")
        _check_distinct([each.name for each in self.learners], "learner")
        _check_distinct([m.name for m in self.metrics if isinstance(m, OwnMetric)], "metric")
        known = dict.fromkeys([*LEARNERS, *BASELINES, *(f"{m.name}-de" for m in self.clustering)])
        for entry in self.learners:
            if entry.built_in:
                check_choice(entry.built_in, known, "learner")
            if entry.built_in in BASELINES:
                BASELINES[entry.built_in].require(entry.built_in)
        if self.recorded:
            self._check_recorded()
        return self

    def _check_recorded(self) -> None:
        for key, value in RECORDED_PROTOCOL.items():
            if getattr(self, key) != value:
                raise ValueError(
                    f"the recorded scores have {key}: {value}, not {getattr(self, key)}; "
                    f"remove {key}, or set recorded: false"
                )
        recorded = catalog.members(catalog.STANDARD)
        for each in self.datasets:
            if not (each.is_named and each.name in recorded):
                raise ValueError(
                    f"scores are recorded only for the suite keel, which {each.name} is not from; "
                    "write datasets: [keel], or set recorded: false"
                )


def _check_distinct(names: list[str], what: str) -> None:
    seen = set()
    for name in names:
        if name.casefold() in seen:  # some file systems cannot tell case apart
            raise ValueError(f"the {what} {name!r} is given twice")
        seen.add(name.casefold())
