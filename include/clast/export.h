#pragma once

/// Marks what the shared library exports. Everything else, LLVM included, stays hidden.
#define CLAST_API __attribute__((visibility("default")))
