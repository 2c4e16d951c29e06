// Declares the conversions that are named __<from>2<to>_<rounding>, for the headers beside this one.
#pragma once

#define DAVSIM_CONVERSION(name, To, From, Rounding, Saturation) \
    DAVSIM_INTRINSIC To name(From x) { return davsim::simt::convert<To, ROUND::Rounding, davsim::simt::Saturation>(x); }

// To the nearest with ties to even, towards zero, down, up, and to the nearest with ties away from zero.
#define DAVSIM_CONVERSIONS(stem, To, From)                \
    DAVSIM_CONVERSION(stem##_rn, To, From, R, kOverflows) \
    DAVSIM_CONVERSION(stem##_rz, To, From, Z, kOverflows) \
    DAVSIM_CONVERSION(stem##_rd, To, From, F, kOverflows) \
    DAVSIM_CONVERSION(stem##_ru, To, From, C, kOverflows) \
    DAVSIM_CONVERSION(stem##_rna, To, From, A, kOverflows)

#define DAVSIM_CONVERSIONS_AND_SATURATING(stem, To, From)     \
    DAVSIM_CONVERSIONS(stem, To, From)                        \
    DAVSIM_CONVERSION(stem##_rn_sat, To, From, R, kSaturates) \
    DAVSIM_CONVERSION(stem##_rz_sat, To, From, Z, kSaturates) \
    DAVSIM_CONVERSION(stem##_rd_sat, To, From, F, kSaturates) \
    DAVSIM_CONVERSION(stem##_ru_sat, To, From, C, kSaturates) \
    DAVSIM_CONVERSION(stem##_rna_sat, To, From, A, kSaturates)
