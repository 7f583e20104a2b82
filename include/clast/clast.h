/* Clast's C API. It mirrors the C++ one, whose headers describe each member. */
#pragma once

#include "clast/export.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A file held in memory. A size of 0 means that `contents` ends at its first zero. */
typedef struct ClastSource {
  const char *name;
  const char *contents;
  size_t size;
} ClastSource;

/* Any pointer may be null. */
typedef struct ClastRequest {
  const ClastSource *sources;
  size_t sourceCount;
  const ClastSource *headers;
  size_t headerCount;
  /* As on the command line. */
  const char *options;
  /* The text of a sampler map. */
  const char *samplerMap;
} ClastRequest;

typedef enum ClastSeverity { ClastNote, ClastRemark, ClastWarning, ClastError } ClastSeverity;

typedef struct ClastDiagnostic {
  ClastSeverity severity;
  const char *file;
  uint32_t line;
  uint32_t column;
  const char *message;
} ClastDiagnostic;

typedef enum ClastArgumentKind {
  ClastStorageBuffer,
  ClastUniformBuffer,
  ClastPodStorageBuffer,
  ClastPodUniformBuffer,
  ClastPodPushConstant,
  ClastPointerPushConstant,
  ClastPointerUniformBuffer,
  ClastSampledImage,
  ClastStorageImage,
  ClastUniformTexelBuffer,
  ClastStorageTexelBuffer,
  ClastSampler,
  ClastLocal
} ClastArgumentKind;

typedef struct ClastArgument {
  const char *name;
  ClastArgumentKind kind;
  uint32_t set;
  uint32_t binding;
  uint32_t offset;
  uint32_t size;
  uint32_t specId;
  uint32_t elementSize;
  /* Null without -cl-kernel-arg-info. */
  const char *typeName;
} ClastArgument;

typedef enum ClastImplicitStorage {
  ClastInSpecConstant,
  ClastInPushConstant,
  ClastInUniformBuffer,
  ClastInStorageBuffer
} ClastImplicitStorage;

typedef struct ClastImplicitArgument {
  uint32_t ordinal;
  /* Named as in JSON, such as "image_width". */
  const char *property;
  ClastImplicitStorage storage;
  uint32_t set;
  uint32_t binding;
  uint32_t offset;
  uint32_t specId;
  uint32_t defaultValue;
} ClastImplicitArgument;

typedef struct ClastKernel {
  const char *name;
  const ClastArgument *arguments;
  size_t argumentCount;
  const ClastImplicitArgument *implicitArguments;
  size_t implicitArgumentCount;
  /* Zeros if any size will do. */
  uint32_t requiredWorkGroupSize[3];
  bool usesPrintf;
  uint32_t localMemorySize;
  uint32_t maxBufferSize;
} ClastKernel;

/* These two are named as in a descriptor map, such as "workgroup_size_x" or "global_offset". */
typedef struct ClastSpecConstant {
  const char *name;
  uint32_t specId;
} ClastSpecConstant;

typedef struct ClastPushConstant {
  const char *name;
  uint32_t offset;
  uint32_t size;
} ClastPushConstant;

typedef struct ClastLiteralSampler {
  uint32_t set;
  uint32_t binding;
  uint32_t mask;
} ClastLiteralSampler;

/* A buffer of the module's own, which it lacks if the size is 0. */
typedef struct ClastModuleBuffer {
  /* ClastStorageBuffer, ClastUniformBuffer or ClastPointerPushConstant. */
  ClastArgumentKind kind;
  uint32_t set;
  uint32_t binding;
  uint32_t offset;
  /* The initial contents; null for printf's buffer. */
  const uint8_t *bytes;
  size_t size;
} ClastModuleBuffer;

typedef struct ClastRelocation {
  uint32_t objectOffset;
  uint32_t pointerOffset;
  uint32_t pointerSize;
} ClastRelocation;

typedef struct ClastPrintfString {
  uint32_t id;
  const char *text;
  const uint32_t *argumentSizes;
  size_t argumentCount;
} ClastPrintfString;

typedef struct ClastReflection {
  const ClastKernel *kernels;
  size_t kernelCount;
  const ClastSpecConstant *specConstants;
  size_t specConstantCount;
  const ClastPushConstant *pushConstants;
  size_t pushConstantCount;
  const ClastLiteralSampler *literalSamplers;
  size_t literalSamplerCount;
  const ClastRelocation *relocations;
  size_t relocationCount;
  const ClastPrintfString *printfStrings;
  size_t printfStringCount;
  ClastModuleBuffer constants;
  ClastModuleBuffer variables;
  ClastModuleBuffer printfBuffer;
  /* For large private variables. Its size counts the bytes for each work-item of a dispatch. */
  ClastModuleBuffer privateBuffer;
} ClastReflection;

/* It owns all that it points to. */
typedef struct ClastResult {
  bool succeeded;
  /* Aligned for SPIR-V's words, and followed by a zero. The size is in bytes. */
  const void *output;
  size_t outputSize;
  const ClastDiagnostic *diagnostics;
  size_t diagnosticCount;
  /* The diagnostics and reports as text. */
  const char *log;
  ClastReflection reflection;
} ClastResult;

/* These two return null only if memory runs out. Any number of threads may call them at once. */
CLAST_API const ClastResult *clastCompile(const ClastRequest *request);
CLAST_API const ClastResult *clastReflect(const uint32_t *module, size_t wordCount);

typedef enum ClastFormat { ClastSummary, ClastJson, ClastDescriptorMap } ClastFormat;

/* A result's reflection as text, to be released with `free`. Null if memory runs out. */
CLAST_API char *clastFormatReflection(const ClastResult *result, ClastFormat format);

CLAST_API void clastRelease(const ClastResult *result);

CLAST_API const char *clastVersion(void);

#ifdef __cplusplus
}
#endif
