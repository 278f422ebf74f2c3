! The host routines of NVIDIA's module for cuRAND. Generators.c has their bodies.
module curand
  use, intrinsic :: iso_c_binding, only: c_int, c_ptr
  implicit none
  private :: c_int, c_ptr

  type, bind(c) :: curandGenerator
    type(c_ptr) :: handle
  end type

  integer(c_int), parameter :: &
    CURAND_STATUS_SUCCESS = 0, &
    CURAND_RNG_PSEUDO_DEFAULT = 100, CURAND_RNG_PSEUDO_XORWOW = 101, &
    CURAND_RNG_PSEUDO_MRG32K3A = 121, CURAND_RNG_PSEUDO_MTGP32 = 141, &
    CURAND_RNG_PSEUDO_MT19937 = 142, CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161, &
    CURAND_RNG_QUASI_DEFAULT = 200, CURAND_RNG_QUASI_SOBOL32 = 201, &
    CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 = 202, CURAND_RNG_QUASI_SOBOL64 = 203, &
    CURAND_RNG_QUASI_SCRAMBLED_SOBOL64 = 204

  abstract interface
    integer(c_int) function creator(generator, rng_type) bind(c)
      import
      type(curandGenerator), intent(out) :: generator
      integer(c_int), value :: rng_type
    end function
    integer(c_int) function destroyer(generator) bind(c)
      import
      type(curandGenerator), intent(in) :: generator
    end function
    integer(c_int) function setter(generator, number) bind(c)
      import
      type(curandGenerator), intent(in) :: generator
      integer, intent(in) :: number(..)
      !dir$ ignore_tkr(k) number
    end function
    integer(c_int) function uniform(generator, array, num) bind(c)
      import
      type(curandGenerator), intent(in) :: generator
      type(*), contiguous :: array(..)
      integer, intent(in) :: num(..)
      !dir$ ignore_tkr(k) num
    end function
    integer(c_int) function normal(generator, array, num, mean, stddev) bind(c)
      import
      type(curandGenerator), intent(in) :: generator
      real, contiguous :: array(..)
      integer, intent(in) :: num(..)
      real, intent(in) :: mean(..), stddev(..)
      !dir$ ignore_tkr(k) array, num, mean, stddev
    end function
  end interface
  private :: creator, destroyer, setter, uniform, normal

  procedure(creator), bind(c, name='acctwinCurandCreate') :: curandCreateGenerator
  procedure(creator), bind(c, name='acctwinCurandCreateHost') :: curandCreateGeneratorHost
  procedure(destroyer), bind(c, name='acctwinCurandDestroy') :: curandDestroyGenerator
  procedure(setter), bind(c, name='acctwinCurandSeed') :: curandSetPseudoRandomGeneratorSeed
  procedure(setter), bind(c, name='acctwinCurandOffset') :: curandSetGeneratorOffset
  procedure(setter), bind(c, name='acctwinCurandDimensions') :: curandSetQuasiRandomGeneratorDimensions
  procedure(setter), bind(c, name='acctwinCurandStream') :: curandSetStream
  procedure(uniform), bind(c, name='acctwinCurandUniform') :: curandGenerate
  procedure(normal), bind(c, name='acctwinCurandNormal') :: curandGenerateNormal
end module
