; RUN: %pass=structure,verify-arrange | FileCheck %s
; A loop with two entries gets one header that chooses between them, and no block is copied.

target triple = "spir"

declare spir_func i1 @first()
declare spir_func i1 @second()

; CHECK-LABEL: @twoEntries(
; CHECK: phi
; CHECK-DAG: call spir_func i1 @first()
; CHECK-DAG: call spir_func i1 @second()
; CHECK-NOT: call
define spir_func void @twoEntries(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  %fromA = call spir_func i1 @first()
  br i1 %fromA, label %b, label %end
b:
  %fromB = call spir_func i1 @second()
  br i1 %fromB, label %a, label %end
end:
  ret void
}
