/* Clast's stand-in for the library of clspv, with that project's names and defaults. */
#pragma once

#include "clast/export.h"

#include <stddef.h>
#include <stdlib.h>

#ifdef __cplusplus

#include "clspv/DescriptorMap.h"

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

/// Each function returns 0 on success. Messages go to the log or, without one, to standard error.
/// Output that is not SPIR-V is padded with zeros to whole words.
namespace clspv {

/// Does what the `clspv` command does.
CLAST_API int Compile(int argc, const char *const argv[]);

/// `headers` holds names and contents.
CLAST_API int
CompileFromSourcesStringWithHeaders(const std::vector<std::string> &programs,
                                    const std::vector<std::pair<std::string, std::string>> &headers,
                                    const std::string &options, std::vector<uint32_t> *output,
                                    std::string *log);

CLAST_API int CompileFromSourcesString(const std::vector<std::string> &programs,
                                       const std::string &options, std::vector<uint32_t> *output,
                                       std::string *log);

/// The second string is ignored.
CLAST_API int CompileFromSourceString(const std::string &program, const std::string &,
                                      const std::string &options, std::vector<uint32_t> *output,
                                      std::string *log = nullptr);

inline int CompileFromSourceString(const std::string &program, const std::string &,
                                   const std::string &options, std::vector<uint32_t> *output,
                                   std::nullptr_t) {
  return CompileFromSourceString(program, "", options, output);
}

/// The older form, in which each value has a storage buffer of its own unless the options say
/// otherwise. A sampler map that is not empty overrides `-samplermap`.
CLAST_API int CompileFromSourceString(const std::string &program, const std::string &samplerMap,
                                      const std::string &options, std::vector<uint32_t> *output,
                                      std::vector<version0::DescriptorMapEntry> *entries);

} // namespace clspv

extern "C" {
#endif

typedef enum ClspvError {
  CLSPV_SUCCESS,
  CLSPV_OUT_OF_HOST_MEM,
  CLSPV_INVALID_ARG,
  CLSPV_ERROR
} ClspvError;

/* Without `sizes`, or with a size of 0, a program ends at its first zero. `outputSize` is in bytes,
   and `log` may be null. */
CLAST_API ClspvError clspvCompileFromSourcesString(size_t count, const size_t *sizes,
                                                   const char **programs, const char *options,
                                                   char **output, size_t *outputSize, char **log);

static inline void clspvFreeOutputBuildObjs(char *output, char *log) {
  free(output);
  free(log);
}

#ifdef __cplusplus
}
#endif
