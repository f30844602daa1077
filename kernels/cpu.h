/* Which vector instructions can be compiled here, and which of them the running CPU has.
 *
 * A function marked AVX2, AVX512 or NEON may use those instructions, and nothing else may.
 */
#ifndef NIBMATH_CPU_H
#define NIBMATH_CPU_H

#include <stddef.h>
#include <stdint.h>

typedef enum { PATH_PORTABLE, PATH_NEON, PATH_AVX2, PATH_AVX512 } Path;

#if defined(__GNUC__) && defined(__x86_64__)
#include <immintrin.h>
#define AVX2 __attribute__((target("avx2")))
#define AVX512 __attribute__((target("avx512f,avx512bw,avx512vnni")))

static inline int cpu_runs(Path path) {
    if (path == PATH_AVX512) return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vnni");
    return path == PATH_PORTABLE || (path == PATH_AVX2 && __builtin_cpu_supports("avx2"));
}

#elif defined(__GNUC__) && defined(__aarch64__)
#include <arm_neon.h>
#define NEON

static inline int cpu_runs(Path path) { return path == PATH_PORTABLE || path == PATH_NEON; }

#elif defined(__GNUC__) && !defined(__clang__) && defined(__linux__) && defined(__ARM_PCS_VFP) && __ARM_ARCH >= 7
#include <arm_neon.h>
#include <sys/auxv.h>
#define NEON __attribute__((target("fpu=neon")))

static inline int cpu_runs(Path path) {
    return path == PATH_PORTABLE || (path == PATH_NEON && (getauxval(AT_HWCAP) & HWCAP_ARM_NEON));
}

#else
static inline int cpu_runs(Path path) { return path == PATH_PORTABLE; }
#endif

#endif
