"""The peer of each family. Where scikit-learn has none, or a slow one, it is written in numpy."""

from functools import partial

import numpy as np
import pyarrow.compute as pc
from peer import TEXT, Peer
from scipy import sparse
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, ComplementNB, MultinomialNB
from sklearn.preprocessing import KBinsDiscretizer

# As in sqlnb by default.
BINS = 10
WORD = r"[^\W_]+"


def log_prior(labels):
    return np.log(np.bincount(labels) / len(labels))


class Binned:
    def fit(self, numbers, labels):
        self.cutter = KBinsDiscretizer(BINS, encode="ordinal", random_state=0).fit(numbers)
        self.counts = CategoricalNB().fit(self.cutter.transform(numbers), labels)

    def predict_joint_log_proba(self, numbers):
        return self.counts.predict_joint_log_proba(self.cutter.transform(numbers))


class Poisson:
    """MultinomialNB's sums and matrix product, with rates for its shares."""

    def fit(self, numbers, labels):
        sums = np.array([np.bincount(labels, x) for x in numbers.T])
        rates = (sums + sums.sum(axis=1, keepdims=True) / len(labels)) / (np.bincount(labels) + 1)
        self.slopes, self.offsets = np.log(rates), log_prior(labels) - rates.sum(axis=0)

    def predict_joint_log_proba(self, numbers):
        return numbers @ self.slopes + self.offsets


class Kernel:
    """Counts on an even grid, smoothed and then interpolated. KernelDensity would take hours."""

    STEPS = 4096

    def fit(self, numbers, labels):
        self.prior, self.grids = log_prior(labels), []
        for x in numbers.T:
            low = x.min()
            scale = (self.STEPS - 1) / (x.max() - low)
            cells = ((x - low) * scale + 0.5).astype(np.intp) + self.STEPS * labels
            counts = np.bincount(cells, minlength=self.STEPS * len(self.prior)).reshape(-1, self.STEPS)
            logs = np.log([self.density(of_class) + 1e-300 for of_class in counts])
            self.grids.append((low, scale, logs, np.diff(logs, append=logs[:, -1:])))

    @staticmethod
    def density(counts):
        """With R's `bw.nrd0`, in steps."""
        from scipy.ndimage import gaussian_filter1d

        steps, shares = np.arange(len(counts)), counts / counts.sum()
        sd = np.sqrt(shares @ (steps - shares @ steps) ** 2)
        first, third = np.searchsorted(shares.cumsum(), [0.25, 0.75])
        width = 0.9 * (min(sd, (third - first) / 1.34) or sd or 1) * counts.sum() ** -0.2
        return gaussian_filter1d(shares, width, mode="constant")

    def predict_joint_log_proba(self, numbers):
        scores = np.repeat(self.prior[:, None], len(numbers), axis=1)
        for x, (low, scale, logs, slopes) in zip(numbers.T, self.grids):
            place = ((x - low) * scale).clip(0, self.STEPS - 1)
            step = place.astype(np.intp)
            scores += logs.take(step, axis=1) + (place - step) * slopes.take(step, axis=1)
        return scores.T


class Boosted(Peer):
    """What `--auto` matches in accuracy."""

    def fit(self, table, target):
        from sklearn.ensemble import HistGradientBoostingClassifier

        *parts, labels = self.encode(table, target)
        levels = list(range(len(self.encoder.numbers), len(self.features)))
        self.trees = HistGradientBoostingClassifier(categorical_features=levels).fit(np.hstack(parts), labels)
        return self

    def probabilities(self, table):
        return self.trees.predict_proba(np.hstack(self.encoder.arrays(table)))


class Words(Peer):
    """Arrow splits the text at spaces, so that CountVectorizer sees each distinct piece only once."""

    def __init__(self, model):
        from sklearn.feature_extraction.text import CountVectorizer

        self.model, self.vectorizer = model(), CountVectorizer(token_pattern=WORD)

    def counts(self, table, vectorize):
        lists = pc.ascii_split_whitespace(table[TEXT]).combine_chunks()
        pieces = lists.flatten().dictionary_encode()
        cells = np.ones(len(pieces)), pieces.indices.to_numpy(), lists.offsets.to_numpy()
        return sparse.csr_array(cells) @ vectorize(pieces.dictionary.to_pylist())

    def fit(self, table, target):
        *_, labels = self.encode(table.select([target]), target)
        self.features = [TEXT]
        self.model.fit(self.counts(table, self.vectorizer.fit_transform), labels)
        return self

    def probabilities(self, table):
        return self.model.predict_proba(self.counts(table, self.vectorizer.transform))


class UsualWords(Words):
    """CountVectorizer on each document, as it is commonly used."""

    def counts(self, table, vectorize):
        return vectorize(table[TEXT].to_pylist())


PEERS = {
    "gaussian": Peer,
    "kde": partial(Peer, Kernel),
    "binned": partial(Peer, Binned),
    "poisson": partial(Peer, Poisson),
    "multinomial": partial(Words, MultinomialNB),
    "complement": partial(Words, ComplementNB),
    "bernoulli": partial(Words, BernoulliNB),
    "auto": Boosted,
}
