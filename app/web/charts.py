"""Where things go in a chart, in percent of its width or height, so that text keeps its size on any screen."""

from collections.abc import Sequence
from math import dist, log

_FULL_SCALE = {"tempo": 200}


def share(value: float, whole: float) -> float:
    return round(100 * min(max(value / whole, 0), 1), 2) if whole > 0 else 0


def feature_share(name: str, value: float) -> float:
    return share(value, _FULL_SCALE.get(name, 1))


def feature_text(name: str, value: float) -> str:
    return f"{value:.0f}" if name in _FULL_SCALE else f"{value:.0%}"


def plotted(points: Sequence[tuple[float, float]], logarithmic: bool = False) -> list[tuple[float, float]]:
    """From the top left corner, with each axis spanning its values."""
    xs, ys = ([log(value) if logarithmic else value for value in axis] for axis in zip(*points, strict=True))
    return [
        (share(x - min(xs), max(xs) - min(xs)), round(100 - share(y - min(ys), max(ys) - min(ys)), 2))
        for x, y in zip(xs, ys, strict=True)
    ]


def middles(points: Sequence[tuple[float, float, int]]) -> dict[int, tuple[float, float]]:
    """For each cluster on a map, the point from which its other points are least far."""
    clusters: dict[int, list[tuple[float, float]]] = {}
    for x, y, cluster in points:
        clusters.setdefault(cluster, []).append((x, y))
    return {n: min(own, key=lambda point: sum(dist(point, other) for other in own)) for n, own in clusters.items()}
