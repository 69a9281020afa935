"""These tests need pyobjc's wheels and fill `sys.modules`, so only scripts/test-macos runs them."""

import os

if "DAIMON_MACOS_WHEELS" in os.environ:
    from tests.macos.fixtures import *  # noqa: F403
else:
    collect_ignore_glob = ["*"]
