"""A model as SQL that needs nothing but the table that it scores."""

from sqlnb.export.dbt import write_dbt
from sqlnb.export.existing import without_old_scores
from sqlnb.export.macro import install_macro
from sqlnb.export.script import script, statements
from sqlnb.export.select import Request

__all__ = ["Request", "install_macro", "script", "statements", "without_old_scores", "write_dbt"]
