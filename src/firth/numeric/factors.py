"""Maximum-likelihood factors with varimax rotation (Jöreskog 1967; Kaiser 1958).

scikit-learn's fit stops far from the optimum, and it rotates without Kaiser's normalisation, so
its loadings are not those that statistics packages report.
"""

import numpy as np

from firth.numeric.arrays import Floats

LEAST_UNIQUENESS = 0.005


def factor_loadings(correlations: Floats, count: int) -> Floats:
    """Return rotated loadings, the strongest factor first and each with a positive sum."""
    from scipy.optimize import minimize

    def fit(uniqueness: Floats) -> tuple[Floats, Floats]:
        roots = np.sqrt(uniqueness)
        values, vectors = np.linalg.eigh(correlations / np.outer(roots, roots))
        loadings = (
            roots[:, None] * vectors[:, -count:] * np.sqrt(np.maximum(values[-count:] - 1, 0))
        )
        return loadings, np.r_[values[:-count], np.minimum(values[-count:], 1)]

    def misfit(uniqueness: Floats) -> tuple[float, Floats]:
        loadings, rest = fit(uniqueness)
        slope = ((loadings**2).sum(axis=1) + uniqueness - 1) / uniqueness**2
        return float((rest - np.log(rest) - 1).sum()), slope

    size = len(correlations)
    start = (1 - 0.5 * count / size) / np.diag(np.linalg.inv(correlations))
    bounds, options = [(LEAST_UNIQUENESS, 1)] * size, {"ftol": 1e-14, "gtol": 1e-8, "maxiter": 2000}
    found = minimize(misfit, start.clip(LEAST_UNIQUENESS), jac=True, bounds=bounds, options=options)
    loadings = _varimax(fit(found.x)[0][:, ::-1])
    loadings = loadings[:, np.argsort(-(loadings**2).sum(axis=0))]
    return loadings * np.where(loadings.sum(axis=0) < 0, -1, 1)


def _varimax(loadings: Floats) -> Floats:
    units = loadings / np.maximum(np.linalg.norm(loadings, axis=1, keepdims=True), 1e-12)
    rotation, score = np.eye(loadings.shape[1]), 0.0
    for _ in range(1000 if loadings.shape[1] > 1 else 0):
        turned = units @ rotation
        left, values, right = np.linalg.svd(
            units.T @ (turned**3 - turned * (turned**2).mean(axis=0))
        )
        rotation, before, score = left @ right, score, values.sum()
        if score < before * (1 + 1e-10):
            break
    return loadings @ rotation
