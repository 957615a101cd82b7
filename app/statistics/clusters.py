"""Names, typical tracks, elbow plots and maps for the two KMeans models."""

from collections.abc import Mapping

import numpy as np
from sklearn.cluster import KMeans
from sklearn.manifold import TSNE

from app.library.catalog import Catalog, Named
from app.statistics.facts import Cluster, ClusterMap
from models.arrays import Floats, Ints, Ragged, largest
from models.audio import CONTINUOUS
from models.base import Model
from models.clustering import fit_kmeans, sample_rows
from models.playlist_clusters import PlaylistClusters
from models.track_clusters import TrackClusters

ELBOW_POINTS, MAP_POINTS, TYPICAL_TRACKS = 4000, 600, 3
_WORDS = {  # for well below and well above average
    "danceability": ("free-form", "danceable"),
    "energy": ("calm", "energetic"),
    "loudness": ("quiet", "loud"),
    "speechiness": ("melodic", "wordy"),
    "acousticness": ("electric", "acoustic"),
    "instrumentalness": ("vocal", "instrumental"),
    "liveness": ("polished", "live"),
    "valence": ("moody", "cheerful"),
    "tempo": ("slow", "fast"),
    "duration_ms": ("brief", "long"),
}


def cluster_maps(models: Mapping[str, Model], catalog: Catalog) -> dict[str, ClusterMap]:
    maps = {}
    for name, model in models.items():
        if isinstance(model, TrackClusters):
            sample = model.members.values[sample_rows(len(model.members.values), ELBOW_POINTS)]
            typical = [_typical_tracks(model, cluster, catalog) for cluster in range(len(model.members))]
            maps[name] = _map(model.kmeans, model.members, model.space.vectors(catalog.data.audio[sample]), typical)
        elif isinstance(model, PlaylistClusters):
            typical = [_shared_tracks(model.members[cluster], catalog) for cluster in range(len(model.members))]
            points = model.points[sample_rows(len(model.points), ELBOW_POINTS)]
            maps[name] = _map(model.kmeans, model.members, points, typical)
    return maps


def cluster_names(centres: Floats) -> list[str]:
    """Each centre's two most unusual features, or more where that is needed to tell clusters apart."""
    names: list[list[str]] = []
    for centre in centres[:, : len(CONTINUOUS)]:
        traits = [_WORDS[CONTINUOUS[column]][int(centre[column] > 0)] for column in np.argsort(-np.abs(centre))]
        options = (traits[:count] for count in range(2, len(traits)))
        names.append(next((option for option in options if set(option) not in map(set, names)), traits))
    return [f"{', '.join(name[:-1])} and {name[-1]}".capitalize() for name in names]


def _map(kmeans: KMeans, members: Ragged, points: Floats, typical: list[list[Named]]) -> ClusterMap:
    k = kmeans.n_clusters
    tried = [count for count in sorted({2, 4, 7, 10, 13, 21, 25, 30, k}) if count <= len(points)]
    fits = (fit_kmeans(points, count) for count in tried)
    elbow = {fit.n_clusters: fit.inertia_ / len(points) for fit in fits}
    shown = points[:MAP_POINTS]
    places = zip(*_flattened(shown).T.tolist(), kmeans.predict(shown).tolist(), strict=True)
    cards = zip(cluster_names(kmeans.cluster_centers_), members.lengths.tolist(), typical, strict=True)
    return ClusterMap([Cluster(*card) for card in cards], list(elbow.items()), list(places))


def _flattened(points: Floats) -> Floats:
    if len(np.unique(points, axis=0)) < 5:
        return points[:, :2].clip(-4, 4) / 8 + 0.5
    flat = TSNE(perplexity=min(30, len(points) / 3), max_iter=400, random_state=0).fit_transform(points).astype(float)
    return ((flat - flat.min(axis=0)) / np.ptp(flat, axis=0)).round(3)


def _typical_tracks(model: TrackClusters, cluster: int, catalog: Catalog) -> list[Named]:
    """Of the cluster's best-known tracks, the nearest to its centre."""
    tracks = model.members[cluster][largest(catalog.listings[model.members[cluster]], 20)]
    gaps = model.space.vectors(catalog.data.audio[tracks]) - model.kmeans.cluster_centers_[cluster]
    return _one_per_artist(tracks[np.argsort((gaps**2).sum(axis=1))], catalog)


def _shared_tracks(playlists: Ints, catalog: Catalog) -> list[Named]:
    """Tracks that the cluster's playlists list often, and more often than other playlists do."""
    tracks, counts = np.unique(catalog.data.playlists.take(playlists[:5000]).values, return_counts=True)
    return _one_per_artist(tracks[largest(counts**2 / catalog.listings[tracks], 30)], catalog)


def _one_per_artist(tracks: Ints, catalog: Catalog) -> list[Named]:
    tracks = tracks[catalog.data.named[tracks]]
    first = np.sort(np.unique(catalog.data.track_artist[tracks], return_index=True)[1])
    return [catalog.named(track) for track in tracks[first][:TYPICAL_TRACKS]]
