// The routines of the module `curand`.
//
// The library is opened at the first call, so a run that makes none needs no
// toolkit. The names here are plain ones, so that the pass takes their calls
// for a library's.
#include "openacc.h"
#include "runtime/fortran/Descriptor.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TypeError = 103 };

typedef void *Generator;

static void *find(const char *Name) {
  void *Library = dlopen("libcurand.so", RTLD_NOW);
  void *Found = Library ? dlsym(Library, Name) : NULL;
  if (Found)
    return Found;
  (void)fprintf(stderr,
                "acctwin: error: the module 'curand' needs CUDA's toolkit; set "
                "CUDA_HOME and link with -cuda (%s)\n",
                dlerror());
  exit(2);
}

/// The library's function \p Name, which has these parameters.
#define CURAND(Name, ...) ((int (*)(__VA_ARGS__))find(Name))

static int isOnGpu(void) {
  const char *Vendor =
      acc_get_property_string(acc_get_device_num(acc_device_current),
                              acc_device_current, acc_property_vendor);
  return Vendor && strcmp(Vendor, "acctwin") != 0;
}

int acctwinCurandCreateHost(Generator *Made, int Type) {
  return CURAND("curandCreateGeneratorHost", Generator *, int)(Made, Type);
}

/// The host's generators give the same sequences, and can fill the CPU device's
/// memory.
int acctwinCurandCreate(Generator *Made, int Type) {
  return isOnGpu()
             ? CURAND("curandCreateGenerator", Generator *, int)(Made, Type)
             : acctwinCurandCreateHost(Made, Type);
}

int acctwinCurandDestroy(const Generator *Old) {
  return CURAND("curandDestroyGenerator", Generator)(*Old);
}

int acctwinCurandSeed(const Generator *Own, Descriptor Seed) {
  return CURAND("curandSetPseudoRandomGeneratorSeed", Generator,
                uint64_t)(*Own, integerIn(Seed));
}

int acctwinCurandOffset(const Generator *Own, Descriptor Offset) {
  return CURAND("curandSetGeneratorOffset", Generator,
                uint64_t)(*Own, integerIn(Offset));
}

int acctwinCurandDimensions(const Generator *Own, Descriptor Count) {
  return CURAND("curandSetQuasiRandomGeneratorDimensions", Generator,
                unsigned)(*Own, integerIn(Count));
}

int acctwinCurandStream(const Generator *Own, Descriptor Stream) {
  return CURAND("curandSetStream", Generator, intptr_t)(*Own,
                                                        integerIn(Stream));
}

int acctwinCurandUniform(const Generator *Own, Descriptor Array,
                         Descriptor Count) {
  CFI_type_t Type = Array->type;
  const char *Name = Type == CFI_type_float     ? "curandGenerateUniform"
                     : Type == CFI_type_double  ? "curandGenerateUniformDouble"
                     : Type == CFI_type_int32_t ? "curandGenerate"
                     : Type == CFI_type_int64_t ? "curandGenerateLongLong"
                                                : NULL;
  return Name ? CURAND(Name, Generator, void *, size_t)(*Own, Array->base_addr,
                                                        integerIn(Count))
              : TypeError;
}

static double realIn(Descriptor Number) {
  return Number->type == CFI_type_float ? *(const float *)Number->base_addr
                                        : *(const double *)Number->base_addr;
}

int acctwinCurandNormal(const Generator *Own, Descriptor Array,
                        Descriptor Count, Descriptor Mean,
                        Descriptor Deviation) {
  if (Array->type == CFI_type_float)
    return CURAND("curandGenerateNormal", Generator, void *, size_t, float,
                  float)(*Own, Array->base_addr, integerIn(Count),
                         (float)realIn(Mean), (float)realIn(Deviation));
  return CURAND("curandGenerateNormalDouble", Generator, void *, size_t, double,
                double)(*Own, Array->base_addr, integerIn(Count), realIn(Mean),
                        realIn(Deviation));
}
