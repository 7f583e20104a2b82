"""Tests of the command line: lit --param build=build tests/cli"""

import os
import re
import subprocess

import lit.formats  # type: ignore

suite = globals()["config"]
parameters = globals()["lit_config"].params
build = os.path.abspath(parameters.get("build", "build"))
llvm = parameters.get("llvm", "/usr/lib/llvm-22")
here = os.path.dirname(__file__)

suite.name = "cli"
suite.test_format = lit.formats.ShTest(
    execute_external=True, preamble_commands=["rm -rf %t && mkdir -p %t && cd %t"]
)
suite.suffixes = [".cl", ".ll", ".test"]
suite.excludes = ["Inputs"]
suite.test_source_root = here
suite.test_exec_root = f"{build}/tests/cli"
suite.substitutions += [
    ("%build", build),
    # Writes out the files at the end of a test. That replaces the working folder.
    ("%unpack", "split-file %s %t && cd %t"),
    # Prints a manual page's blocks in one language: %blocks sh library.md
    ("%blocks", f"{here}/Inputs/blocks"),
    ("%examples", f"{here}/../../examples"),
    # For kernels whose groups wait for each other. On several threads, Debian's lavapipe cuts the
    # wait whenever the system holds the awaited thread up.
    ("%groups-in-turn", "env LP_NUM_THREADS=1 timeout 60"),
    ("%inputs", f"{here}/Inputs"),
    # Runs one pass on the test itself, and prints the IR: %pass=NAME
    ("%pass", "clast %s --validate -o - --run-pass"),
    # Debian's own Python is the one that has Debian's NumPy.
    ("%numpy", "/usr/bin/python3"),
]
inherited = ("VK_", "CLAST_", "ASAN_", "UBSAN_")
suite.environment.update(
    {name: value for name, value in os.environ.items() if name.startswith(inherited)},
    PATH=f"{build}/bin:{build}/compat:{llvm}/bin:{os.environ['PATH']}",
    XDG_CACHE_HOME=f"{build}/test-cache",
    CLAST_VALIDATE="1",
    LD_PRELOAD=parameters.get("preload", ""),
)

# Tests of matrices take the size of the first device's square ones.
devices = subprocess.run(
    [f"{build}/bin/clast", "devices", "-v"],
    env={**suite.environment, "CLAST_VALIDATE": "0"},
    capture_output=True,
    text=True,
).stdout
square = re.search(r"matrices: (\d+)x\1x\1 half \* half \+ float", devices.split("\n1: ")[0])
if square:
    suite.available_features.add("matrices")
    suite.substitutions.insert(0, ("%tile", square[1]))
