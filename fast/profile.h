/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later */

/*
 * P256_FAST's side of the profile seam. p256-m.c includes this file, and gives the contracts of
 * the four functions that it must supply. Each layer calls only those above it.
 */

#if !HAVE_ASSEMBLY
#include "kernels-c.h"
#endif
#include "divide.h"
#include "points.h"
#include "multiply.h"
#include "ecdsa.h"
