"""Checks who includes whom. Usage: includes.py ROOT-OF-THE-PROJECT"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

BASE = ["support", "spirv", "model", "options"]
IR = [*BASE, "compiler/ir"]

# Each folder of src/, and what it may include beside itself and the public headers.
USES = {
    "support": [],
    "spirv": ["support"],
    "model": ["support", "spirv"],
    "options": ["support", "spirv", "model"],
    "compiler/ir": BASE,
    "compiler/import/opencl_c": IR,
    "compiler/import/llvm_ir": IR,
    "compiler/import/spirv": IR,
    "compiler/lower/builtins": IR,
    "compiler/lower/transforms": IR,
    "compiler/lower/vulkan": [*IR, "compiler/lower/builtins", "compiler/lower/transforms"],
    "compiler/lower/kernel": [*IR, "compiler/lower/transforms"],
    "compiler/emit": IR,
    "compiler/pipeline": [*BASE, "compiler"],
    "runtime": BASE,
    "apps": [*BASE, "compiler", "runtime"],
}

# The folders that may include each library. Any other header that is not C++'s own is the system's.
LIBRARIES = {
    "clang/": ["compiler/import/opencl_c"],
    "llvm/": ["compiler"],
    "vulkan/": ["runtime"],
    "CL/": ["runtime", "apps"],
    "spirv/": ["spirv", "model", "compiler", "runtime", "apps"],
    "spirv-tools/": ["spirv"],
    "nlohmann/": ["model"],
    "boost/pfr/": ["compiler/pipeline/worker"],
    "iconv.h": ["support"],
    "png.h": ["apps/cli"],
    "xxhash.h": ["runtime"],
    "opencl-c-base.h": ["compiler/import/opencl_c"],
}
SYSTEM = ["support/os"]


def is_in(path: str, folders: list[str]) -> bool:
    return any(path.startswith(folder + "/") for folder in folders)


def fault_of(path: str, include: str) -> str:
    """Says why the file at this path in src/ may not have this include, or gives nothing."""
    folder = next((folder for folder in USES if is_in(path, [folder])), None)
    if folder is None:
        return "its folder is not in the table of this test"
    header = include[1:-1]
    if include.startswith('"'):
        is_generated = header.endswith(".inc")
        allowed = [folder, *USES[folder], "clast", "clspv"]
        if is_generated or (is_in(header, allowed) and ".." not in header):
            return ""
        return f"{folder} may use only {', '.join(USES[folder]) or 'itself'}"
    if not re.search("[./]", header):
        return ""
    users = next((users for name, users in LIBRARIES.items() if header.startswith(name)), SYSTEM)
    return "" if is_in(path, users) else f"it is only for {', '.join(users)}"


def faults_in(sources: Path) -> Iterator[str]:
    files = sorted(file for file in sources.rglob("*") if file.suffix in (".cpp", ".h"))
    if not files:
        yield f"{sources} has no sources"
    for file in files:
        path = file.relative_to(sources).as_posix()
        for number, line in enumerate(file.read_text("utf-8").splitlines(), 1):
            include = re.match(r'\s*#\s*include\s*([<"].*?[>"])', line)
            if include and (fault := fault_of(path, include[1])):
                yield f"src/{path}:{number}: includes {include[1]}, but {fault}"
            if "targetsVulkan" in line and is_in(path, ["compiler"]):
                yield f"src/{path}:{number}: a pass asks options/profile.h, not targetsVulkan"


def check_the_rules() -> None:
    for path, include in [
        ("model/json.cpp", '"options/profile.h"'),
        ("runtime/queue.cpp", '"compiler/ir/types.h"'),
        ("runtime/queue.cpp", "<llvm/ADT/StringRef.h>"),
        ("compiler/ir/types.cpp", "<clang/AST/Expr.h>"),
        ("compiler/import/llvm_ir/normalize.cpp", '"compiler/lower/transforms/optimize.h"'),
        ("compiler/lower/kernel/linkage.cpp", '"compiler/import/llvm_ir/normalize.h"'),
        ("apps/cli/main.cpp", "<unistd.h>"),
        ("elsewhere/new.cpp", "<string>"),
    ]:
        assert fault_of(path, include), f"{path} could include {include}"


if __name__ == "__main__":
    check_the_rules()
    sys.exit("\n".join(faults_in(Path(sys.argv[1], "src"))) or 0)
