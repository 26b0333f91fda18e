"""Release assignments, and grade them by re-running. The way in is the `islcv` command.

A submission passes through these modules in order:

==============  ==================================================================
``uploads``     finds the files in folders and zips
``roster``      decides whose they are, and which attempt counts
``alignment``   joins the student's answers to the instructor's set-up and tests
``rerun``       runs those cells with nbclient, on a kernel from ``launcher``
``scoring``     turns the runs into points
``feedback``    says what went wrong, to the student and to the instructor
``records``     stores the result, so that a regrade can pick up from it
``reports``     writes the gradebook and the pages, with the ``marks`` given by hand
==============  ==================================================================

``classroom`` drives them for a class. ``kernel`` and ``sandbox`` run in the kernel's own process.
``assignment`` reads the source notebook, and ``support`` finds the files that it needs.
"""

from islcv.grading.inside import check_notebook

__all__ = ["check_notebook"]
