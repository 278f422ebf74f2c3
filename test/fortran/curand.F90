! The module `curand` fills device arrays, and needs the toolkit only when it is called.
! RUN: rm -rf %t && mkdir -p %t/lib64 && cd %t
! RUN: clang -shared -fPIC %S/Inputs/curand.c -o lib64/libcurand.so && cp lib64/libcurand.so lib64/libcudart.so
! DEFINE: %{build} = env CUDA_HOME=%t %acctwin-fortran -fauto-compare -cuda %s
! RUN: %{build} -o right && %quiet ./right
! RUN: %{build} -gpu=managed -o managed && %quiet ./managed
! RUN: %{build} -DFORGET -o wrong && not ./wrong 2>&1 | FileCheck %s
! RUN: %{build} -gpu=managed -DNO_STREAM -o early && not ./early 2>&1 | FileCheck %s --check-prefix=EARLY
! RUN: echo > lib64/libcurand.so && not ./right 2>&1 | FileCheck %s --check-prefix=NONE
! NONE: acctwin: error: the module 'curand' needs CUDA's toolkit
program draw
  use curand
  use openacc
  implicit none
  type(curandGenerator) :: device, host
  double precision, allocatable :: pool(:, :)
  real, allocatable :: noise(:)
  double precision :: total
  integer :: i

  allocate (pool(2, 2), noise(2))
  if (curandCreateGenerator(device, CURAND_RNG_PSEUDO_DEFAULT) /= CURAND_STATUS_SUCCESS) error stop
  if (curandSetPseudoRandomGeneratorSeed(device, 10) /= 0) error stop
#ifndef NO_STREAM
  if (curandSetStream(device, acc_get_cuda_stream(1)) /= 0) error stop
#endif
  !$acc data create(pool)
  !$acc kernels async(1)
  pool = 0
  !$acc end kernels
  !$acc host_data use_device(pool)
  ! EARLY: .F90:[[#@LINE+1]]: error: 'pool' is used while queue 1 may still be using it
  if (curandGenerate(device, pool, 4) /= 0) error stop
  !$acc end host_data
  total = 0
  !$acc parallel loop reduction(+:total) wait(1)
  do i = 1, 2
    total = total + pool(i, 1) + pool(i, 2)
  end do
  if (total /= 46) error stop
#ifndef FORGET
  !$acc update self(pool)
#endif
  ! CHECK: .F90:[[#@LINE+1]]: error: {{.*}}pool{{.*}} [stale-on-host]
  if (pool(2, 2) /= 13) error stop
  !$acc end data

  if (curandCreateGeneratorHost(host, CURAND_RNG_PSEUDO_DEFAULT) /= 0) error stop
  if (curandGenerateNormal(host, noise, 2_8, 1.0, 2d0) /= 0) error stop
  if (any(noise /= [29, 31])) error stop
end program
