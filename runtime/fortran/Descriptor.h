// An argument that Fortran passes with its type and shape.
#pragma once
#include "flang/ISO_Fortran_binding.h"

#include <stdint.h>

typedef const CFI_cdesc_t *Descriptor;

static inline int64_t integerIn(Descriptor Number) {
  switch (Number->elem_len) {
  case sizeof(int8_t):
    return *(const int8_t *)Number->base_addr;
  case sizeof(int16_t):
    return *(const int16_t *)Number->base_addr;
  case sizeof(int32_t):
    return *(const int32_t *)Number->base_addr;
  default:
    return *(const int64_t *)Number->base_addr;
  }
}
