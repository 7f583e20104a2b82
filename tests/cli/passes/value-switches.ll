; RUN: %pass=value-switches | FileCheck %s
; In a function with sixteen calls, a switch that only computes a value becomes a select.

target triple = "spir"

; CHECK-LABEL: define {{.*}} @align
; CHECK-NOT: switch
; CHECK: select i1 {{%.+}}, <2 x i32> %shifted, <2 x i32> %a
define spir_func <2 x i32> @align(<2 x i32> %a, i32 %n) {
entry:
  switch i32 %n, label %end [ i32 1, label %shift ]
shift:
  %shifted = lshr <2 x i32> %a, splat (i32 8)
  br label %end
end:
  %value = phi <2 x i32> [ %a, %entry ], [ %shifted, %shift ]
  ret <2 x i32> %value
}

define spir_func <2 x i32> @caller(<2 x i32> %r0, i32 %n) {
  %r1 = call spir_func <2 x i32> @align(<2 x i32> %r0, i32 %n)
  %r2 = call spir_func <2 x i32> @align(<2 x i32> %r1, i32 %n)
  %r3 = call spir_func <2 x i32> @align(<2 x i32> %r2, i32 %n)
  %r4 = call spir_func <2 x i32> @align(<2 x i32> %r3, i32 %n)
  %r5 = call spir_func <2 x i32> @align(<2 x i32> %r4, i32 %n)
  %r6 = call spir_func <2 x i32> @align(<2 x i32> %r5, i32 %n)
  %r7 = call spir_func <2 x i32> @align(<2 x i32> %r6, i32 %n)
  %r8 = call spir_func <2 x i32> @align(<2 x i32> %r7, i32 %n)
  %r9 = call spir_func <2 x i32> @align(<2 x i32> %r8, i32 %n)
  %r10 = call spir_func <2 x i32> @align(<2 x i32> %r9, i32 %n)
  %r11 = call spir_func <2 x i32> @align(<2 x i32> %r10, i32 %n)
  %r12 = call spir_func <2 x i32> @align(<2 x i32> %r11, i32 %n)
  %r13 = call spir_func <2 x i32> @align(<2 x i32> %r12, i32 %n)
  %r14 = call spir_func <2 x i32> @align(<2 x i32> %r13, i32 %n)
  %r15 = call spir_func <2 x i32> @align(<2 x i32> %r14, i32 %n)
  %r16 = call spir_func <2 x i32> @align(<2 x i32> %r15, i32 %n)
  ret <2 x i32> %r16
}
