"""From what the user passed as `con` and `data` to an engine and a source."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import duckdb
import numpy as np

from sqlnb.data.source import Reading, Source, Typing
from sqlnb.engines import files
from sqlnb.engines.base import Engine
from sqlnb.engines.duck import DuckDB, Settings, frames
from sqlnb.engines.files.hopeful import Misread
from sqlnb.engines.filters import condition
from sqlnb.engines.server import Server
from sqlnb.errors import SqlnbError, require
from sqlnb.sqlgen import expressions

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")

_POSTGRES = re.compile(r"postgres(ql)?://")


@dataclass(frozen=True)
class Database:
    """Where to connect, and what a DuckDB that sqlnb opens may use. Pass one as `con`.

    >>> con = Database("shop.duckdb", memory_limit="500MB", threads=2)
    """

    location: str | None = None
    memory_limit: str | None = None
    threads: int | None = None
    temp_dir: str | None = None
    progress: Callable[[float | None], None] | None = None  # given a share done, then None at the end

    @property
    def settings(self) -> Settings:
        return Settings(self.memory_limit, self.threads, self.temp_dir, self.progress)

    def __repr__(self) -> str:
        return "Database(...)"  # the location may hold a password


def local() -> DuckDB:
    """A private in-memory DuckDB."""
    return DuckDB.private(Settings())


def write_columns(columns: Mapping[str, Sequence[Any]], path: Path) -> None:
    """A small result that is already in Python, to a file."""
    typed = {
        name: np.array(values) if values and not isinstance(values[0], str) else values
        for name, values in columns.items()
    }
    with local() as engine:
        engine.write(engine.constant(typed), path, len(columns))


def connect(con: object, *, write: bool = False, create: bool = False) -> AbstractContextManager[Engine]:
    """A database file that does not exist is an error, unless `create`."""
    if isinstance(con, Engine):
        return nullcontext(con)
    if isinstance(con, duckdb.DuckDBPyConnection):
        return DuckDB(con)
    if _is_a(con, "psycopg", "Connection"):
        return _postgres(con, Settings(), write or create)
    if _is_a(con, "pyspark.sql", "SparkSession") or _is_a(con, "pyspark.sql.connect.session", "SparkSession"):
        return _spark(con, Settings())
    if con is None or isinstance(con, str | os.PathLike):
        con = Database(None if con is None else os.fspath(con))
    if not isinstance(con, Database):
        raise SqlnbError(
            f"con is a {type(con).__name__}. Pass a DuckDB or psycopg connection, a SparkSession, "
            "a database file or a URL."
        )
    if con.location is None:
        return DuckDB.private(con.settings)
    if _POSTGRES.match(con.location):
        return _postgres(con.location, con.settings, write or create)
    if con.location.startswith("sc://"):
        return _spark(con.location, con.settings)
    if re.search(r"(?i):/|password\s*=", con.location.removeprefix(os.path.splitdrive(con.location)[0])):
        raise SqlnbError(
            "The database must be a DuckDB file, a postgresql:// URL or a Spark Connect sc:// URL."
        )
    if not create and not os.path.exists(con.location):
        raise SqlnbError(f"There is no database file {con.location!r}. Check the path.")
    return DuckDB.open(con.location, con.settings, write=write or create)


def _is_a(value: object, module: str, name: str) -> bool:
    """Without importing a driver that is not in use."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def _postgres(con: Any, settings: Settings, write: bool) -> Engine:
    require("psycopg", "postgres")
    from sqlnb.engines.postgres import Postgres

    return Postgres(con, settings, write=write)


def _spark(con: Any, settings: Settings) -> Engine:
    for module in ("pyspark", "pyarrow"):
        require(module, "spark")
    from sqlnb.engines.spark import Spark

    return Spark(con, settings)


def _session_of(data: Any) -> object:
    """A Spark DataFrame's session; None for other data."""
    return data.sparkSession if _is_a(data, "pyspark.sql", "DataFrame") else None


def has_database(con: object) -> bool:
    return (con.location if isinstance(con, Database) else con) is not None


@dataclass(frozen=True, eq=False)
class Input:
    """Data as the user named it."""

    data: object
    con: object = field(default=None, repr=False)  # a URL may hold a password
    where: str | None = None
    reading: Reading = field(default_factory=Reading)

    @property
    def database(self) -> object:
        """Where results may be written."""
        return self.con if has_database(self.con) else _session_of(self.data)

    @property
    def index(self) -> "pd.Index[Any] | None":
        """A pandas frame's index."""
        return self.data.index if frames.is_pandas(self.data) else None

    @property
    def size(self) -> int | None:
        """The number of rows, where that is known without a query."""
        return None if self.index is None else len(self.index)

    def snapshot(self) -> "Input":
        """For reading again later: a column that is then assigned to a pandas frame does not show."""
        return replace(self, data=self.data.copy(deep=False)) if frames.is_pandas(self.data) else self

    def hopefully(self, job: Callable[["Input"], T]) -> T:
        """Run a job that reads every row, at first without the scan that settles a text file's types."""
        if self.where is None and not isinstance(self.con, duckdb.DuckDBPyConnection | Engine):
            with suppress(Misread):  # which would abort a transaction on a borrowed connection
                return job(replace(self, reading=replace(self.reading, hopeful=True)))
        return job(self)

    @contextmanager
    def open(self, typing: Typing, *, numbered: bool = False) -> Iterator[tuple[Engine, Source]]:
        """The engine that can see the data, and the data. `numbered` adds each row's place before `where`."""
        with _connect_for(self.data, self.con) as engine:
            if self.where is not None and typing.only is not None:
                named = expressions.expression(self.where, engine.dialect, "--where").uses
                typing = replace(typing, only=typing.only | named)
            source = engine.source(self.data, self.reading, typing)
            if numbered:
                source = source.numbered()
            if self.where is not None:
                source = source.filtered(condition(engine, source, self.where))
            yield engine, source

    def protect(self, output: str | os.PathLike[str]) -> None:
        """Refuse to write over the data or the database."""
        database = self.con.location if isinstance(self.con, Database) else self.con
        for what, named in (("data", self.data), ("database", database)):
            if files.overlaps(output, named):
                raise SqlnbError(f"The output {str(output)!r} is also the {what}. Choose another path.")


def _connect_for(data: object, con: object) -> AbstractContextManager[Engine]:
    if (session := _session_of(data)) is not None:
        return connect(
            con if isinstance(con, Engine) and getattr(con, "session", None) is session else session
        )
    if isinstance(data, duckdb.DuckDBPyRelation) and not has_database(con):
        return DuckDB.of_relation(data)
    in_database = isinstance(data, str) and not files.is_path(data)
    if in_database and (has_database(con) or str(data).lstrip().startswith("(")):
        return connect(con)
    if isinstance(con, duckdb.DuckDBPyConnection | DuckDB):
        return connect(con)
    return DuckDB.private(con.settings if isinstance(con, Database | Server) else Settings())
