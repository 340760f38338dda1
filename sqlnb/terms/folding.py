"""SQL for `values.fold`, also on engines whose LOWER knows few letters outside ASCII."""

from collections.abc import Sequence

from sqlnb.data.values import fold
from sqlnb.sqlgen import Sql, bind, idiom, text
from sqlnb.sqlgen.dialects.letters import CAPITALS
from sqlnb.terms.row import FEW, Row

_NESTED = 16  # calls inside one another: SQLite's parser has a small stack
_PAIRS = [(capital, fold(capital)) for capital in CAPITALS]


def folded(row: Row, hint: str, x: Sql, keys: Sequence[str]) -> Sql:
    """`x` folded, at least wherever that makes it one of `keys`."""
    if len(keys) > FEW and row.dialect.has("fold_many"):
        return idiom("fold_many", x=x)
    letters = {letter for letter in set("".join(keys)) if row.dialect.ascii_lower or not letter.isascii()}
    pairs = [(big, small) for big, small in _PAIRS if small in letters] if letters else []
    if pairs and row.dialect.has("fold_letters"):
        capitals, small = ("".join(side) for side in zip(*pairs))
        return idiom("fold_letters", x=x, capitals=text(capitals), small=text(small))
    for done, (big, small) in enumerate(pairs, 1):
        x = bind("REPLACE($x, $big, $small)", x=x, big=text(big), small=text(small))
        if done % _NESTED == 0:
            x = row.let(hint, x)
    return idiom("fold", x=x)
