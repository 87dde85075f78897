"""A Gaussian mixture that finds its own number of components, in process or on Dask."""

from plcc.models.mixture.dataset import Dataset, open_dataset
from plcc.models.mixture.estimator import GreedyGaussianMixture

__all__ = ["Dataset", "GreedyGaussianMixture", "open_dataset"]
