"""The data sets of the paper's experiment: what they hold and whom to credit."""

from dataclasses import dataclass

LABEL = "class"


@dataclass(frozen=True)
class BuiltInSet:
    """A built-in data set. `digest` is the SHA-256 of its sorted rows (see `builtin.digest`)."""

    name: str
    features: tuple[str, ...]
    classes: tuple[str, ...] | tuple[int, ...]
    rows: int
    credit: str
    licence: str
    digest: str


_SETS = (
    BuiltInSet(
        name="cryotherapy",
        features=("sex", "age", "time", "number_of_warts", "type", "area"),
        classes=(0, 1),
        rows=90,
        credit="Khozeimeh et al. (2017); UCI Machine Learning Repository, id 429",
        licence="CC BY 4.0",
        digest="a7a338ff0cf9ef5e1af7ace5543bf7a6e4003dab3b1d10ffd15f2c3f6bc250ad",
    ),
    BuiltInSet(
        name="iris",
        features=("sepal_length", "sepal_width", "petal_length", "petal_width"),
        classes=("Iris-setosa", "Iris-versicolor", "Iris-virginica"),
        rows=150,
        credit="Fisher (1936); UCI Machine Learning Repository, id 53",
        licence="CC BY 4.0",
        digest="0f75823cf48f4afe4adc19ca21d18694c026b18f9ec3046032ee489c2e662aaa",
    ),
    BuiltInSet(
        name="wine",
        features=(
            *("alcohol", "malic_acid", "ash", "alcalinity_of_ash", "magnesium", "total_phenols"),
            *("flavanoids", "nonflavanoid_phenols", "proanthocyanins", "color_intensity", "hue"),
            *("od280_od315", "proline"),
        ),
        classes=(1, 2, 3),
        rows=178,
        credit="Aeberhard and Forina; UCI Machine Learning Repository, id 109",
        licence="CC BY 4.0",
        digest="3200b1cfb0285c529fc83e48c8a10c4643aafe8f71b9b818187a2f95c78b6d4a",
    ),
    BuiltInSet(
        name="breast_cancer_wisconsin",
        features=(
            *("clump_thickness", "uniformity_of_cell_size", "uniformity_of_cell_shape"),
            *("marginal_adhesion", "single_epithelial_cell_size", "bare_nuclei", "bland_chromatin"),
            *("normal_nucleoli", "mitoses"),
        ),
        classes=(2, 4),
        rows=683,
        credit="W. H. Wolberg, University of Wisconsin Hospitals; "
        "UCI Machine Learning Repository, id 15",
        licence="CC BY 4.0",
        digest="3a45344d481175c6672c5f2e30a9aba8e357294766c169bf774f2e02c4312496",
    ),
    BuiltInSet(
        name="pima",
        features=(
            *("pregnancies", "glucose", "blood_pressure", "skin_thickness", "insulin", "bmi"),
            *("diabetes_pedigree", "age"),
        ),
        classes=(0, 1),
        rows=768,
        credit="Smith et al. (1988), US NIDDK; OpenML, id 37",
        licence="Public, as OpenML lists it",
        digest="ad90e5b6677fd14072e23ae75021841e0176c023fa200b4c82523ee948c10458",
    ),
)

BUILT_IN = {dataset.name: dataset for dataset in _SETS}
