"""Run first by each Python of a test run: the workers, the kernels and the servers."""

import gc

gc.set_threshold(50_000)  # At the default, collecting takes up to a fifth of the time of imports.
