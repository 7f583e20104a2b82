; RUN: %pass=memory --target=opencl | FileCheck %s
; An integer that SPIR-V cannot lay out is loaded in parts.

target triple = "spir"

; CHECK: load i16
; CHECK: load i8
define spir_func i24 @read(ptr addrspace(1) %p) {
  %value = load i24, ptr addrspace(1) %p
  ret i24 %value
}
