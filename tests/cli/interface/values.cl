// Each option gives the expected map, and the module that the map describes gives the right values.
// DEFINE: %{options} =
// DEFINE: %{check} = clast %s --validate -cl-kernel-arg-info -descriptormap=map %{options} && \
// DEFINE:   clspv-reflection a.spv | cmp - map && \
// DEFINE:   clast run a.spv out=zeros:2 gain=0.5 in=10,20 bias=-3 wide=1,2,3,4 | cat map - | \
// DEFINE:   FileCheck %s --match-full-lines

kernel void k(global float *out, float gain, constant float *in, char bias, int4 wide) {
  out[get_global_id(0)] = gain * in[get_global_id(0)] + bias + wide.w;
}

// RUN: %{check} --check-prefixes=PUSH,RIGHT
// REDEFINE: %{options} = -pod-pushconstant
// RUN: %{check} --check-prefixes=PUSH,RIGHT
// PUSH: kernel_decl,k
// PUSH-NEXT: kernel,k,arg,out,argOrdinal,0,descriptorSet,0,binding,0,offset,0,argKind,buffer
// PUSH-NEXT: kernel,k,arg,in,argOrdinal,2,descriptorSet,0,binding,1,offset,0,argKind,buffer
// PUSH-NEXT: kernel,k,arg,gain,argOrdinal,1,offset,0,argKind,pod_pushconstant,argSize,4
// PUSH-NEXT: kernel,k,arg,bias,argOrdinal,3,offset,4,argKind,pod_pushconstant,argSize,1
// PUSH-NEXT: kernel,k,arg,wide,argOrdinal,4,offset,16,argKind,pod_pushconstant,argSize,16
// PUSH-NEXT: spec_constant,workgroup_size_x,spec_id,0

// REDEFINE: %{options} = -pod-ubo
// RUN: %{check} --check-prefixes=UBO,RIGHT
// REDEFINE: %{options} = -max-pushconstant-size=16
// RUN: %{check} --check-prefixes=UBO,RIGHT
// UBO: kernel,k,arg,gain,argOrdinal,1,descriptorSet,0,binding,2,offset,0,argKind,pod_ubo,argSize,4
// UBO-NEXT: kernel,k,arg,bias,argOrdinal,3,descriptorSet,0,binding,2,offset,4,argKind,pod_ubo,argSize,1

// REDEFINE: %{options} = -max-pushconstant-size=16 -max-ubo-size=16
// RUN: %{check} --check-prefixes=SSBO,RIGHT
// REDEFINE: %{options} = -pod-ssbo
// RUN: %{check} --check-prefixes=SSBO,RIGHT
// SSBO: kernel,k,arg,wide,argOrdinal,4,descriptorSet,0,binding,2,offset,16,argKind,pod,argSize,16

// REDEFINE: %{options} = -cluster-pod-kernel-args=0 -pod-ubo
// RUN: %{check} --check-prefixes=APART,RIGHT
// APART: kernel,k,arg,gain,argOrdinal,1,descriptorSet,0,binding,1,offset,0,argKind,pod_ubo,argSize,4
// APART-NEXT: kernel,k,arg,in,argOrdinal,2,descriptorSet,0,binding,2,offset,0,argKind,buffer
// APART-NEXT: kernel,k,arg,bias,argOrdinal,3,descriptorSet,0,binding,3,offset,0,argKind,pod_ubo,argSize,1

// REDEFINE: %{options} = -constant-args-ubo
// RUN: %{check} --check-prefixes=CONSTANT,RIGHT
// CONSTANT: kernel,k,arg,in,argOrdinal,2,descriptorSet,0,binding,1,offset,0,argKind,buffer_ubo

// REDEFINE: %{options} = -arch=spir64 -physical-storage-buffers
// RUN: %{check} --check-prefixes=ADDRESS,RIGHT
// ADDRESS: kernel,k,arg,out,argOrdinal,0,offset,0,argKind,pointer_pushconstant,argSize,8
// REDEFINE: %{options} = -physical-storage-buffers -pod-ubo
// RUN: %{check} --check-prefixes=ADDRESS-UBO,RIGHT
// ADDRESS-UBO: kernel,k,arg,out,argOrdinal,0,descriptorSet,0,binding,0,offset,0,argKind,pointer_ubo,argSize,8

// Under clspv's name, asking for a map brings back a storage buffer for each value.
// RUN: clspv %s -cl-kernel-arg-info -descriptormap map
// RUN: clast run a.spv out=zeros:2 gain=0.5 in=10,20 bias=-3 wide=1,2,3,4 | cat map - | \
// RUN:   FileCheck %s --check-prefixes=OLD,RIGHT
// OLD: kernel,k,arg,gain,argOrdinal,1,descriptorSet,0,binding,1,offset,0,argKind,pod,argSize,4
// RUN: clspv %s -descriptormap map -cluster-pod-kernel-args && FileCheck %s --check-prefix=SSBO < map
// RUN: clspv %s && clspv-reflection a.spv -o map && FileCheck %s --check-prefix=PUSH < map

// RUN: not clast %s -pod-pushconstant -max-pushconstant-size=16 2>&1 | grep 'do not fit'

// Without 8- and 16-bit storage, no such capability is declared.
// RUN: clast %s -pod-ubo -constant-args-ubo -no-8bit-storage=ubo,pushconstant -S -o - | not grep 8BitAccess

// RIGHT: out: float[2] = 6 11
