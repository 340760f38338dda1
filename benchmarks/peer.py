"""scikit-learn at its quickest: text stays in Arrow dictionaries, so nothing encodes strings in Python."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq
from scipy.special import softmax
from sklearn.naive_bayes import CategoricalNB, GaussianNB

TEXT = "message"  # the column of free text, which a dictionary does not suit


def worded(path):
    return [field.name for field in pq.read_schema(path) if field.type == pa.string()]


def read(path, columns=None):
    if str(path).endswith(".csv"):
        options = pyarrow.csv.ConvertOptions(
            auto_dict_encode=True, auto_dict_max_cardinality=1_000_000, include_columns=columns
        )
        return pyarrow.csv.read_csv(path, convert_options=options).unify_dictionaries()
    words = [name for name in worded(path) if name != TEXT]
    return pq.read_table(path, columns=columns, read_dictionary=words).unify_dictionaries()


def _encoded(column):
    column = column.combine_chunks()
    return column if pa.types.is_dictionary(column.type) else column.dictionary_encode()


@dataclass
class Encoder:
    target: str
    numbers: list
    levels: dict  # of each text column, the target's too

    @classmethod
    def of(cls, table, target):
        numbers = [
            f.name for f in table.schema if pa.types.is_integer(f.type) or pa.types.is_floating(f.type)
        ]
        words = [name for name in table.column_names if name not in numbers]
        return cls(target, numbers, {name: table[name].chunk(0).dictionary for name in words})

    @property
    def categories(self):
        return [name for name in self.levels if name != self.target]

    @property
    def features(self):
        return self.numbers + self.categories

    def code(self, table, name):
        """NULL and unseen values share one more level."""
        column, known = _encoded(table[name]), self.levels[name]
        places = pc.index_in(column.dictionary, known.cast(column.dictionary.type))
        return places.take(column.indices).fill_null(len(known)).to_numpy()

    def arrays(self, table):
        """Both in column order, which is the quickest to build."""
        numbers = np.array([table[name].to_numpy() for name in self.numbers], dtype=float)
        return numbers.T, np.array([self.code(table, name) for name in self.categories]).T


def encoded(table):
    """A table whose text columns are dictionaries, as `read` gives them."""
    words = (pa.string(), pa.large_string(), pa.string_view())
    return pa.table(
        {n: _encoded(c) if c.type in words else c for n, c in zip(table.column_names, table.columns)}
    )


class Peer:
    """One model of the numbers and CategoricalNB for the levels."""

    def __init__(self, numeric=GaussianNB):
        self.numeric, self.categorical = numeric(), None

    def encode(self, table, target):
        """Learns the levels, and gives the numbers, the codes and the labels."""
        table = encoded(table)
        self.encoder = Encoder.of(table, target)
        self.target, self.features, self.classes = target, self.encoder.features, self.encoder.levels[target]
        return *self.encoder.arrays(table), self.labels(table)

    def labels(self, table):
        return self.encoder.code(table, self.target)

    def fit(self, table, target):
        numbers, codes, labels = self.encode(table, target)
        self.numeric.fit(numbers, labels)
        if sizes := [len(self.encoder.levels[name]) + 1 for name in self.encoder.categories]:
            self.categorical = CategoricalNB(min_categories=sizes).fit(codes, labels)
        return self

    def update(self, table):
        (numbers, codes), labels = self.encoder.arrays(table), self.labels(table)
        self.numeric.partial_fit(numbers, labels)
        if self.categorical is not None:
            self.categorical.partial_fit(codes, labels)

    def probabilities(self, table):
        numbers, codes = self.encoder.arrays(table)
        scores = self.numeric.predict_joint_log_proba(numbers)
        if self.categorical is not None:
            scores += self.categorical.predict_joint_log_proba(codes) - self.categorical.class_log_prior_
        return softmax(scores, axis=1)

    def columns(self, p):
        guesses = pa.DictionaryArray.from_arrays(p.argmax(axis=1).astype("int32"), self.classes)
        return {"prediction": guesses, **{f"p_{c}": p[:, k] for k, c in enumerate(self.classes)}}

    def predict_to(self, table, path):
        write(self.columns(self.probabilities(table)), path)

    def evaluate(self, table):
        return figures(self.probabilities(table), self.labels(table))


def writer(path, table):
    """Trying a dictionary on each column of probabilities would only cost time."""
    repeated = [name for name in table.column_names if not name.startswith("p_")]
    return pq.ParquetWriter(path, table.schema, use_dictionary=repeated)


def write(columns, path):
    with writer(path, table := pa.table(columns)) as file:
        file.write_table(table)


def figures(p, labels):
    from sklearn import metrics

    auc = metrics.roc_auc_score(labels, p[:, 1] if p.shape[1] == 2 else p, multi_class="ovr")
    log_loss = -np.log(p[np.arange(len(p)), labels]).mean()
    return auc, log_loss, metrics.confusion_matrix(labels, p.argmax(axis=1))


def batches(path, columns=None):
    """A row group at a time."""
    file = pq.ParquetFile(path, read_dictionary=worded(path))
    for group in range(file.num_row_groups):
        yield file.read_row_group(group, columns).unify_dictionaries()


class Batched(Peer):
    """Quicker on a large file. It takes `batches` for a table, and its levels from the first."""

    def fit(self, tables, target):
        super().fit(next(tables), target)
        for table in tables:
            self.update(table)
        return self

    def predict_to(self, tables, path):
        scored = (pa.table(self.columns(self.probabilities(table))) for table in tables)
        with writer(path, first := next(scored)) as file:
            for table in chain([first], scored):
                file.write_table(table)

    def evaluate(self, tables):
        parts = ((self.probabilities(table), self.labels(table)) for table in tables)
        p, labels = map(np.concatenate, zip(*parts))
        return figures(p, labels)
