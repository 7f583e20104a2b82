; RUN: clast %s --validate -S -o - | FileCheck %s
; An instruction is written as its SPIR-V counterpart, within the structure that was found for it.

target triple = "spir"

; CHECK: OpEntryPoint GLCompute {{%.+}} "k"
; CHECK: [[SMALL:%.+]] = OpULessThan %bool
; CHECK: OpSelectionMerge [[MERGE:%[0-9]+]]
; CHECK-NEXT: OpBranchConditional [[SMALL]]
; CHECK: [[SQUARE:%.+]] = OpIMul %uint
; CHECK: OpStore {{%.+}} [[SQUARE]]
; CHECK: [[MERGE]] = OpLabel
define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %small = icmp ult i32 %x, 9
  br i1 %small, label %then, label %done
then:
  %square = mul i32 %x, %x
  store i32 %square, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
