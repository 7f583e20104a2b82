; RUN: %pass=constant-addresses | FileCheck %s
; An access at a constant address gets the conversion that every other device address has.

target triple = "spir64"

; CHECK-LABEL: @throughNull(
; CHECK-NEXT: [[POINTER:%.+]] = inttoptr i64 0 to ptr addrspace(1)
; CHECK-NEXT: load i32, ptr addrspace(1) [[POINTER]]
define spir_func i32 @throughNull() {
  %value = load i32, ptr addrspace(1) null
  ret i32 %value
}
