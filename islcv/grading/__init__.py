"""Release assignments, and grade them by re-running. The way in is the `islcv` command.

A submission passes through these folders in order:

===============  ===========================================================================
``source``       the instructor's notebooks: their questions, files and student copies
``submissions``  finds the files, decides whose they are, and joins answers to the tests
``running``      runs those cells with nbclient on isolated kernels, and turns runs into points
``reporting``    stores the results, and writes the pages with the marks given by hand
``marking``      the widget in which a person gives those marks
``lms``          fills in the sheet of a learning management system
===============  ===========================================================================

``classroom`` drives them for a class, and ``regrading`` for one student. ``running.kernel`` and
``running.sandbox`` run in the kernel's own process.
"""

from islcv.grading.inside import check_notebook, mark

__all__ = ["check_notebook", "mark"]
