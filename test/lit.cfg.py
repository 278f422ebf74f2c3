"""Configures lit: which files are tests, and what their RUN lines may use.

Run `lit build/test`, or a folder or file under it. Parameters:
  --param flags=FLAGS   added to every %acctwin-cc and %acctwin-c++
  --param gpus=LIST     they also make these images, such as fibers,sm_90,gfx90a,
                        and the tests run the one for fibers
  --param output=NAME   a folder of its own for this run's temporary files
"""

import os
import re
import shlex
from pathlib import Path
from typing import Any

import lit.formats  # type: ignore

# lit runs this file with these two defined.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

source = Path(config.source_dir)
build = Path(config.build_dir)

config.name = "acctwin"
config.test_format = lit.formats.ShTest()
config.suffixes = [".c", ".cpp", ".ll", ".test", ".f90", ".F90"]
config.excludes = ["Inputs", "unit", "lib", "fuzz"]
config.test_source_root = str(source / "test")
config.test_exec_root = str(build / "test" / lit_config.params.get("output", "lit"))

if config.has_compiler:
    config.available_features.add("compiler")
if config.has_fortran and not config.sanitizers:
    config.available_features.add("fortran")
if config.sanitizers:
    config.available_features.add("sanitizers")

config.environment = {
    name: value
    for name, value in config.environment.items()
    if not re.fullmatch(r"(ACCTWIN|PCAST|PGI)_COMPARE|ACC_.*", name)
}
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), config.llvm_tools_dir, config.environment["PATH"]]
)


def substitute(name: str, path: Path, *arguments: str) -> None:
    """Makes `name` stand for `path` and `arguments`, each one word."""
    config.substitutions.append((re.escape(name), shlex.join([str(path), *arguments])))


flags = shlex.split(lit_config.params.get("flags", ""))
if lit_config.params.get("gpus"):
    lit_config.load_config(config, str(source / "test/gpu/toolkits.py"))
    toolkits = {"fib": "fibers", "sm_": "cuda", "gfx": "rocm"}
    for gpu in lit_config.params["gpus"].split(","):
        if toolkits[gpu[:3]] in config.available_features:
            flags.append(f"--offload-arch={gpu}")
        else:
            lit_config.warning(f"nothing is built for {gpu}; see `acctwin info`")
    config.available_features.add("gpu-code")
    if "fibers-" in lit_config.params["gpus"]:
        config.available_features.add("lanes-in-step")
    config.unsupported = "fibers" not in config.available_features
substitute("%acctwin-cc", build / "bin/acctwin-cc", *flags)
substitute("%acctwin-c++", build / "bin/acctwin-c++", *flags)
substitute("%acctwin-fortran", build / "bin/acctwin-fortran", *flags)
substitute("%acctwin", build / "bin/acctwin")
substitute("%plugin", build / "lib/acctwin-plugin.so")
substitute("%include", build / "include")
substitute("%lib", build / "lib")
substitute("%root", source)
substitute("%status", source / "test/Inputs/expect-status")
substitute("%quiet", source / "test/Inputs/expect-quiet")

# lit leaves its own paths unquoted, which breaks in a folder with a space.
if " " in f"{source}{build}":
    for letter in "sSt":
        config.substitutions.append((f"%{letter}", f'"%/{letter}"'))
