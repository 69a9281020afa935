"""The bundle's entry point."""

import os
import sys

from daimon.cli import main

may_act = os.environ.pop("DAIMON_BUNDLE_MAY_ACT", "") == "true"
sys.argv[1:] = ["serve", "--find-desktop", *(["--ceiling", "L3"] if may_act else [])]
main()
