"""Prints the log-likelihood of scikit-learn's best of ten converged starts, for a file and a k."""
import sys

import numpy as np
from sklearn.mixture import GaussianMixture

rows = np.loadtxt(sys.argv[1], ndmin=2)
model = GaussianMixture(int(sys.argv[2]), n_init=10, tol=1e-6, max_iter=2000, reg_covar=1e-9,
                        random_state=0)
print(model.fit(rows).score(rows) * len(rows))
