"""Pass as `spacy train --code`: NumPy's BLAS multiplies three times as fast as Thinc's.

The setting is process-wide, so the package itself never imports this module.
"""

from thinc.api import NumpyOps, set_current_ops

set_current_ops(NumpyOps(use_blis=False))
