"""Gives lit the features `cuda`, `rocm` and `fibers`, if `acctwin info` finds their files.

With `cuda` comes the substitution %ptxas.
"""

import os
import re
import shlex
import subprocess
from typing import Any

config: Any = globals()["config"]

NEEDS = {"cuda": ["ptxas", "libdevice"], "rocm": ["ocml"], "fibers": ["libomptarget"]}

for name in ("CUDA_HOME", "CUDA_PATH", "ROCM_PATH", "HIP_DEVICE_LIB_PATH", "CONDA_PREFIX"):
    if name in os.environ:
        config.environment[name] = os.environ[name]
# The tests expect the same results whether or not this machine has a GPU.
config.environment["CUDA_VISIBLE_DEVICES"] = config.environment["ROCR_VISIBLE_DEVICES"] = ""

info = subprocess.check_output([os.path.join(config.build_dir, "bin/acctwin"), "info"], text=True)
for feature, files in NEEDS.items():
    if all(re.search(rf"^  {file} +/", info, re.M) for file in files):
        config.available_features.add(feature)
if ptxas := re.search(r"^  ptxas +(/.*)", info, re.M):
    config.substitutions.append(("%ptxas", shlex.quote(ptxas[1])))
