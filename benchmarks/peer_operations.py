"""The other operations in scikit-learn, numpy and Arrow, given a fitted `Peer` and an Arrow table."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from peer import Peer, write
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import CategoricalNB, GaussianNB


def terms(peer, table):
    """Log likelihoods by feature, class and row."""
    numbers, codes = peer.encoder.arrays(table)
    found = np.empty((len(peer.features), len(peer.classes), len(table)))
    for out, x, mean, var in zip(found, numbers.T, peer.numeric.theta_.T, peer.numeric.var_.T):
        out[:] = (x - mean[:, None]) ** 2 * (-0.5 / var[:, None]) - 0.5 * np.log(2 * np.pi * var[:, None])
    for out, code, logs in zip(found[numbers.shape[1] :], codes.T, peer.categorical.feature_log_prob_):
        out[:] = logs.take(code, axis=1)
    return found


def explain(peer, table):
    found = terms(peer, table)
    features, classes, rows = found.shape
    values = [table[name].cast(pa.string()).chunks for name in peer.features]
    lines = {
        "row": np.tile(np.arange(rows), features * classes),
        "class": peer.classes.take(np.tile(np.arange(classes).repeat(rows), features)),
        "feature": pa.array(peer.features).take(np.arange(features).repeat(classes * rows)),
        "value": pa.chunked_array([chunk for chunks in values for chunk in chunks * classes]),
        "contribution": found.ravel(),
    }
    return pa.table(lines).to_pandas()


def predict_with_reasons(peer, table, path, count):
    """For two classes. A reason reads like `job = job-3 (2.0x)`."""
    found, rows = terms(peer, table), np.arange(len(table))
    p = softmax(found.sum(axis=0).T + peer.categorical.class_log_prior_, axis=1)
    gains, columns = (found[:, 1] - found[:, 0]) * np.sign(p[:, 1] - p[:, 0]), peer.columns(p)
    for rank in range(1, count + 1):
        best = gains.argmax(axis=0)
        gain, gains[best, rows] = gains[best, rows], -np.inf
        places = [np.flatnonzero(best == j) for j in range(len(peer.features))]
        values = [table[name].take(at).cast(pa.string()) for name, at in zip(peer.features, places)]
        order = np.empty_like(rows)
        order[np.concatenate(places)] = rows
        odds = pa.array(np.exp(gain).round(1), mask=gain < np.log(1.05)).dictionary_encode().cast(pa.string())
        value = pa.chunked_array([chunk for part in values for chunk in part.chunks]).take(order)
        name = pa.array(peer.features).take(best)
        columns[f"reason_{rank}"] = pc.binary_join_element_wise(name, " = ", value, " (", odds, "x)", "")
    write(columns, path)


class Drift:
    """The population stability index. As in sqlnb, numbers use deciles and at most about 500,000 rows."""

    def __init__(self, peer, table):
        self.encoder = peer.encoder
        self.edges = {n: np.quantile(table[n], np.arange(1, 10) / 10) for n in peer.encoder.numbers}
        self.before = self.shares(table)

    def shares(self, table):
        step, counts = max(len(table) // 500_000, 1), []
        for name, edges in self.edges.items():
            x = np.ascontiguousarray(table[name].to_numpy()[::step], float)
            counts.append(np.diff([0, *(np.count_nonzero(x <= edge) for edge in edges), len(x)]))
        for name in self.encoder.categories:
            size = len(self.encoder.levels[name]) + 1
            counts.append(np.bincount(self.encoder.code(table, name), minlength=size))
        return [(count + 0.5) / count.sum() for count in counts]

    def __call__(self, table):
        return [(new - old) @ np.log(new / old) for old, new in zip(self.before, self.shares(table))]


def score_in_place(peer, con, name):
    table = con.table(name).select("rowid", *peer.features).to_arrow_table()
    columns = peer.columns(peer.probabilities(table))
    con.register("scores", pa.table({"place": table["rowid"], **columns}))
    con.begin()
    for column in columns:
        con.execute(f"ALTER TABLE {name} ADD {column} {'VARCHAR' if column == 'prediction' else 'DOUBLE'}")
    settings = ", ".join(f"{column} = scores.{column}" for column in columns)
    con.execute(f"UPDATE {name} SET {settings} FROM scores WHERE {name}.rowid = place").fetchall()
    con.commit()


class Mixed(ClassifierMixin, BaseEstimator):
    """The peer's two models as one estimator, over a matrix whose first `numeric` columns are numbers."""

    def __init__(self, numeric=0, alpha=1.0):
        self.numeric, self.alpha = numeric, alpha

    def fit(self, x, y):
        self.parts_ = (
            GaussianNB().fit(x[:, : self.numeric], y),
            CategoricalNB(alpha=self.alpha).fit(x[:, self.numeric :], y),
        )
        self.classes_ = self.parts_[0].classes_
        return self

    def predict_proba(self, x):
        gaussian, counts = self.parts_
        scores = gaussian.predict_joint_log_proba(x[:, : self.numeric]) - counts.class_log_prior_
        return softmax(scores + counts.predict_joint_log_proba(x[:, self.numeric :]), axis=1)


def tune(table, target, alphas):
    numbers, codes, labels = Peer().encode(table, target)
    search = GridSearchCV(Mixed(numbers.shape[1]), {"alpha": alphas}, cv=10, scoring="neg_log_loss", n_jobs=2)
    return search.fit(np.hstack([numbers, codes]), labels)
