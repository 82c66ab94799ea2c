"""scikit-learn's side of the benchmark. The first argument names a job, which prints numbers."""
import json
import sys
import time
import warnings

import joblib
import numpy as np
import sklearn
from sklearn.mixture import GaussianMixture

warnings.simplefilter("ignore")


def em(path):
    """Runs a problem file: see write_problem() in ../problems.R."""
    file = np.fromfile(path)
    n, d, k, diagonal, few, many = file[:6].astype(int)
    weights, means, covariances, x = np.split(file[6:], np.cumsum([k, k * d, k * d * d]))
    precisions = np.linalg.inv(covariances.reshape(k, d, d))
    for iterations in few, many:
        model = GaussianMixture(
            k, covariance_type="diag" if diagonal else "full", tol=0, reg_covar=0,
            max_iter=iterations, init_params="random_from_data", weights_init=weights,
            means_init=means.reshape(k, d),
            precisions_init=precisions.diagonal(0, 1, 2) if diagonal else precisions)
        began = time.perf_counter()
        model.fit(x.reshape(n, d))
        print(time.perf_counter() - began)
    print(*model.means_.ravel())


def as_mixture(entry):
    diagonal = entry["covariance_type"] == "diagonal"
    model = GaussianMixture(len(entry["weights"]), covariance_type="diag" if diagonal else "full")
    model.weights_, model.means_, model.covariances_ = (
        np.array(entry[name]) for name in ("weights", "means", "covariances"))
    model.precisions_cholesky_ = (
        model.covariances_ ** -0.5 if diagonal
        else np.linalg.inv(np.linalg.cholesky(model.covariances_)).transpose(0, 2, 1))
    return model


def log_ratios(f, g, draws):
    x, _ = f.sample(draws)
    return f.score_samples(x) - g.score_samples(x)


def kl(path, draws):
    """For each real case: seconds per draw at the best batch size, the estimate, and a draw's sd."""
    with open(path, encoding="utf-8") as file:
        cases = [case for case in json.load(file) if case["name"].startswith("real_")]
    for case in cases:
        f, g = as_mixture(case["f"]), as_mixture(case["g"])
        best = np.inf
        for batches in 1, 5, 25:
            began = time.perf_counter()
            ratios = np.concatenate([log_ratios(f, g, int(draws) // batches) for _ in range(batches)])
            best = min(best, (time.perf_counter() - began) / len(ratios))
        print(best, ratios.mean(), ratios.std())


def jeffreys(rows, k):
    """Between default fits of the two halves. So few draws leave more error than gmm_test() does."""
    f, g = (GaussianMixture(k).fit(half) for half in np.split(rows, 2))
    return np.mean(log_ratios(f, g, 2000) + log_ratios(g, f, 2000))


def test(path, k, permutations):
    """Prints the seconds, the statistic and p. Two processes beat two threads on such small fits."""
    rows = np.loadtxt(path)
    generator = np.random.default_rng(1)
    samples = [rows] + [generator.permutation(rows) for _ in range(int(permutations))]
    with joblib.Parallel(n_jobs=2) as parallel:
        parallel(joblib.delayed(jeffreys)(rows, int(k)) for rows in samples[:40])  # warms both up
        began = time.perf_counter()
        values = np.array(parallel(joblib.delayed(jeffreys)(rows, int(k)) for rows in samples))
        print(time.perf_counter() - began, values[0], np.mean(values >= values[0]))


def default_fit(path, d, k):
    """Fits the first half of a file of rows. Prints the seconds, and the score on the second half."""
    fitted, held_out = np.split(np.fromfile(path).reshape(-1, int(d)), 2)
    began = time.perf_counter()
    model = GaussianMixture(int(k), covariance_type="diag", random_state=1).fit(fitted)
    print(time.perf_counter() - began, model.score(held_out))


def version():
    print(sklearn.__version__)


if __name__ == "__main__":
    JOBS = {"em": em, "default_fit": default_fit, "kl": kl, "test": test, "version": version}
    JOBS[sys.argv[1]](*sys.argv[2:])
