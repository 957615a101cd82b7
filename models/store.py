"""Saving a dataclass as a folder: arrays as .npy files, plain values as JSON, anything else as a pickle."""

import json
import pickle
from collections.abc import Collection
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numpy as np

T = TypeVar("T")

_PLAIN = (bool, int, float, str, list, dict, type(None))
_ALLOWED_IN_PICKLES = {
    ("numpy", "dtype"),
    ("numpy", "ndarray"),
    ("numpy._core.multiarray", "_reconstruct"),
    ("numpy._core.multiarray", "scalar"),
    ("numpy._core.numeric", "_frombuffer"),
    ("models.groups.ranker", "GroupRanker"),
    ("sklearn.cluster._kmeans", "KMeans"),
}


class _AllowListUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _ALLOWED_IN_PICKLES:
            raise pickle.UnpicklingError(f"{module}.{name} is not allowed in a bundle")
        return super().find_class(module, name)


def save(record: Any, folder: Path, without: Collection[str] = ()) -> None:
    folder.mkdir(parents=True)
    plain = {}
    for name in (field.name for field in fields(record) if field.name not in without):
        value = getattr(record, name)
        if isinstance(value, np.ndarray):
            np.save(folder / f"{name}.npy", np.ascontiguousarray(value), allow_pickle=False)
        elif is_dataclass(value):
            save(value, folder / name)
        elif isinstance(value, _PLAIN):
            plain[name] = value
        else:
            write_pickle(value, folder / f"{name}.pickle")
    (folder / "values.json").write_text(json.dumps(plain))


def load(kind: type[T], folder: Path, **given: Any) -> T:
    """Read what `save` wrote. `given` supplies the fields that it was saved without."""
    values = json.loads((folder / "values.json").read_text()) | given
    for path in folder.iterdir():
        if path.suffix == ".npy":
            # Copy-on-write shares pages like read-only does, and numba needs no second compilation for it.
            values[path.stem] = np.asarray(np.load(path, mmap_mode="c"))
        elif path.suffix == ".pickle":
            values[path.stem] = read_pickle(path)
        elif path.is_dir():
            values[path.name] = load(get_type_hints(kind)[path.name], path)
    return kind(**values)


def write_pickle(value: Any, path: Path) -> None:
    path.write_bytes(pickle.dumps(value, protocol=5))


def read_pickle(path: Path) -> Any:
    with path.open("rb") as file:
        return _AllowListUnpickler(file).load()
