// DEFINE: %{options} =
// DEFINE: %{range} =
// DEFINE: %{check} = clast %s --validate -cl-kernel-arg-info -descriptormap=map %{options} && \
// DEFINE:   clast run a.spv out=zeros:3 %{range} | cat map - | FileCheck %s

kernel void k(global uint4 *out) {
  out[get_global_id(0) - get_global_offset(0)] =
      (uint4)(get_global_id(0), get_work_dim(), get_local_size(0), get_global_size(0));
}

// REDEFINE: %{range} = --local=1 --offset=10
// REDEFINE: %{options} = -global-offset
// RUN: %{check} --check-prefixes=SPEC,OFFSET
// SPEC: spec_constant,global_offset_x,spec_id,
// SPEC: spec_constant,work_dim,spec_id,
// REDEFINE: %{options} = -global-offset-push-constant
// RUN: %{check} --check-prefixes=PUSH,OFFSET
// PUSH: pushconstant,name,global_offset,offset,0,size,12
// OFFSET: = (10, 1, 1, 3) (11, 1, 1, 3) (12, 1, 1, 3)

// REDEFINE: %{range} = --local=3
// REDEFINE: %{options} = -work-dim=0
// RUN: %{check} --check-prefix=THREE --implicit-check-not=work_dim
// THREE: = (0, 3, 3, 3)

// REDEFINE: %{range} = --local=2
// REDEFINE: %{options} = -cl-std=CL2.0 -cl-arm-non-uniform-work-group-size
// RUN: %{check} --check-prefix=REGIONS
// REDEFINE: %{options} = -cl-std=CL1.2 -cl-arm-non-uniform-work-group-size
// RUN: clast %s %{options} -descriptormap=- | grep region_offset
// REGIONS: pushconstant,name,global_size,
// REGIONS: pushconstant,name,region_offset,
// REGIONS: = (0, 1, 2, 3) (1, 1, 2, 3) (2, 1, 1, 3)

// Under clspv's name, OpenCL C 2.0 has non-uniform work-groups unless told otherwise.
// RUN: clspv %s -cl-std=CL2.0 -descriptormap=- | grep region_offset
// RUN: clspv %s -cl-std=CL2.0 -cl-kernel-arg-info -uniform-workgroup-size -descriptormap=map
// RUN: not grep pushconstant map && not clast run a.spv out=zeros:3 --local=2
// RUN: clast run a.spv out=zeros:3 --local=3 | FileCheck %s --check-prefix=UNIFORM
// UNIFORM: = (0, 1, 3, 3)
