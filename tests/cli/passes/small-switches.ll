; RUN: %pass=small-switches | FileCheck %s
; Cases with one target share a test, and a phi keeps one edge for them.

target triple = "spir"

; CHECK: %[[EITHER:.+]] = or i1
; CHECK-NEXT: br i1 {{%.+}}, label %line, label %[[NEXT:.+]]
; CHECK: [[NEXT]]:
; CHECK-NEXT: br i1 %[[EITHER]], label %end, label %other
; CHECK: phi i32 {{.*}}[ 0, %[[NEXT]] ]
; CHECK-NOT: %entry
define spir_func i32 @kind(i32 %c) {
entry:
  switch i32 %c, label %other [ i32 10, label %line
                                i32 32, label %end
                                i32 44, label %end ]
line:
  br label %end
other:
  br label %end
end:
  %kind = phi i32 [ 0, %entry ], [ 0, %entry ], [ 1, %line ], [ 2, %other ]
  ret i32 %kind
}
