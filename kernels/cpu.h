/* Which vector instructions can be compiled here, and which of them the running CPU has.
 *
 * A function marked AVX2, AVX512, NEON or EVERY_WIDTH may use those instructions, and nothing else may.
 */
#ifndef NIBMATH_CPU_H
#define NIBMATH_CPU_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Arrays of vectors stay in registers only if every loop over them is unrolled. */
#define UNROLLED _Pragma("GCC unroll 8")
#define INLINED static inline __attribute__((always_inline))

/* Plain loops, compiled for each vector width; the loader picks one. On arm64 they get NEON without this. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define EVERY_WIDTH __attribute__((target_clones("avx512f", "avx2", "default"), flatten))
#else
#define EVERY_WIDTH
#endif

typedef enum { PATH_PORTABLE, PATH_NEON, PATH_AVX2, PATH_AVX512 } Path;

/* Four bytes of narrower values, to be copied to every lane. */
static inline int32_t word_at(const void *values, ptrdiff_t index) {
    int32_t word;
    memcpy(&word, (const char *)values + 4 * index, 4);
    return word;
}

#if defined(__GNUC__) && defined(__x86_64__)
#include <immintrin.h>
#define AVX2 __attribute__((target("avx2")))
#define AVX512 __attribute__((target("avx512f,avx512bw,avx512vnni")))
#define LOAD256(address) _mm256_loadu_si256((const __m256i *)(address))
#define STORE256(address, value) _mm256_storeu_si256((__m256i *)(address), value)

static inline int cpu_runs(Path path) {
    if (path == PATH_AVX512) return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vnni");
    return path == PATH_PORTABLE || (path == PATH_AVX2 && __builtin_cpu_supports("avx2"));
}

#elif defined(__GNUC__) && defined(__aarch64__)
#include <arm_neon.h>
#define NEON

static inline int cpu_runs(Path path) { return path == PATH_PORTABLE || path == PATH_NEON; }

#elif defined(__GNUC__) && !defined(__clang__) && defined(__linux__) && defined(__ARM_PCS_VFP)
#include <arm_neon.h>
#include <sys/auxv.h>
#if __ARM_ARCH >= 7
#define NEON __attribute__((target("fpu=neon")))
#else /* 32-bit Raspberry Pi OS compiles for ARMv6, even on later CPUs */
#define NEON __attribute__((target("arch=armv7-a,fpu=neon")))
#endif

static inline int cpu_runs(Path path) {
    return path == PATH_PORTABLE || (path == PATH_NEON && (getauxval(AT_HWCAP) & HWCAP_ARM_NEON));
}

#else
static inline int cpu_runs(Path path) { return path == PATH_PORTABLE; }
#endif

#endif
