; RUN: not %pass=check --features=-int64 2>&1 | FileCheck %s
; What the lowerings have left over is an error, once for each function.

target triple = "spir"

; CHECK: error: the device has no type i64
define spir_func i64 @wide(i64 %x) {
  %sum = add i64 %x, %x
  ret i64 %sum
}

; CHECK: error: this use of a pointer is not supported: icmp
define spir_func i1 @compares(ptr %p, ptr %q) {
  %same = icmp eq ptr %p, %q
  ret i1 %same
}
