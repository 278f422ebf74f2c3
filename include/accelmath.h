/* NVIDIA's name for the header of the maths functions that regions may call.
 * Here they are the usual ones. */
#ifndef ACCTWIN_ACCELMATH_H
#define ACCTWIN_ACCELMATH_H

#include <math.h>
#include <stdlib.h>

#endif /* ACCTWIN_ACCELMATH_H */
