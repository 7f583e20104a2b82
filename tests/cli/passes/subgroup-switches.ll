; RUN: %pass=builtins,subgroup-switches | FileCheck %s
; A switch becomes two-way branches, but only in a function with a subgroup operation.

target triple = "spir"

declare spir_func i32 @_Z15sub_group_electv() convergent

; CHECK-LABEL: @elects(
; CHECK-NOT: switch
; CHECK: br i1
; CHECK-NOT: switch
define spir_func i32 @elects(i32 %x) {
  switch i32 %x, label %other [i32 1, label %one
                               i32 2, label %two]
one:
  %elected = call spir_func i32 @_Z15sub_group_electv()
  ret i32 %elected
two:
  ret i32 2
other:
  ret i32 0
}

; CHECK-LABEL: @plain(
; CHECK: switch
define spir_func i32 @plain(i32 %x) {
  switch i32 %x, label %other [i32 1, label %one
                               i32 2, label %two]
one:
  ret i32 1
two:
  ret i32 2
other:
  ret i32 0
}
