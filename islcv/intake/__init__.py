"""The search for signs that a file was misread. Each suspicion can be overruled."""

from islcv.intake.checking import check_table
from islcv.intake.layout import bad_line

__all__ = ["bad_line", "check_table"]
