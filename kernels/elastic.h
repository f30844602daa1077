/* The inner loops of elastic matching. _elastic.pyx has the algorithm, and the portable form of each loop. */
#include "cpu.h"

enum { LANES = 16 };

/* Turns LANES rows of `words` 32-bit words (a multiple of 4) into block[word][lane]. */
typedef void (*Gather)(const uint32_t **rows, ptrdiff_t words, uint32_t *block);

/* Advances `count` cells of every lane by one query point. cells[-1] is the first cell's diagonal neighbour. */
typedef void (*Advance)(const void *point, const void *block, void *cells, ptrdiff_t count);

typedef struct {
    Gather gather;
    Advance advance_fixed, advance_float;
} ElasticLoops;

/* The loop of every Advance. Costs are never negative, so float cells compare as their bits do. */
#define ADVANCE(Vector, load, store, least, words_per_point, add_cost)                                    \
    enum { WIDTH = sizeof(Vector) / 4, VECTORS = LANES / WIDTH };                                         \
    const uint32_t *prototype = block;                                                                    \
    uint32_t *cell = cells;                                                                               \
    Vector diagonal[VECTORS], left[VECTORS];                                                              \
    for (int v = 0; v < VECTORS; v++) left[v] = diagonal[v] = load(cell - LANES + v * WIDTH);             \
    for (; count; count--, cell += LANES, prototype += words_per_point * LANES)                           \
        UNROLLED for (int v = 0; v < VECTORS; v++) {                                                      \
            Vector above = load(cell + v * WIDTH);                                                        \
            left[v] = add_cost(least(least(above, diagonal[v]), left[v]), prototype + v * WIDTH, query);  \
            store(cell + v * WIDTH, left[v]);                                                             \
            diagonal[v] = above;                                                                          \
        }

#ifdef AVX2
AVX2 static void gather_avx2(const uint32_t **rows, ptrdiff_t words, uint32_t *block) {
    for (int lane = 0; lane < LANES; lane += 8)
        for (ptrdiff_t word = 0; word < words; word += 4) {
            __m256i r[4];
            for (int i = 0; i < 4; i++)
                r[i] = _mm256_loadu2_m128i((const __m128i *)(rows[lane + 4 + i] + word),
                                           (const __m128i *)(rows[lane + i] + word));
            __m256i low01 = _mm256_unpacklo_epi32(r[0], r[1]), high01 = _mm256_unpackhi_epi32(r[0], r[1]);
            __m256i low23 = _mm256_unpacklo_epi32(r[2], r[3]), high23 = _mm256_unpackhi_epi32(r[2], r[3]);
            uint32_t *out = block + word * LANES + lane;
            STORE256(out, _mm256_unpacklo_epi64(low01, low23));
            STORE256(out + LANES, _mm256_unpackhi_epi64(low01, low23));
            STORE256(out + 2 * LANES, _mm256_unpacklo_epi64(high01, high23));
            STORE256(out + 3 * LANES, _mm256_unpackhi_epi64(high01, high23));
        }
}

AVX2 static inline __m256i add_fixed_avx2(__m256i sum, const uint32_t *prototype, const __m256i *query) {
    __m256i a = _mm256_sub_epi16(query[0], LOAD256(prototype));
    __m256i b = _mm256_sub_epi16(query[1], LOAD256(prototype + LANES));
    return _mm256_add_epi32(sum, _mm256_add_epi32(_mm256_madd_epi16(a, a), _mm256_madd_epi16(b, b)));
}

AVX2 static inline __m256i add_float_avx2(__m256i sum, const uint32_t *prototype, const __m256 *query) {
    __m256 d[4];
    for (int c = 0; c < 4; c++) d[c] = query[c] - (__m256)LOAD256(prototype + c * LANES);
    return (__m256i)((__m256)sum + ((d[0] * d[0] + d[1] * d[1]) + (d[2] * d[2] + d[3] * d[3])));
}

AVX2 static void advance_fixed_avx2(const void *point, const void *block, void *cells, ptrdiff_t count) {
    __m256i query[2] = {_mm256_set1_epi32(word_at(point, 0)), _mm256_set1_epi32(word_at(point, 1))};
    ADVANCE(__m256i, LOAD256, STORE256, _mm256_min_epu32, 2, add_fixed_avx2)
}

AVX2 static void advance_float_avx2(const void *point, const void *block, void *cells, ptrdiff_t count) {
    __m256 query[4];
    for (int c = 0; c < 4; c++) query[c] = _mm256_set1_ps(((const float *)point)[c]);
    ADVANCE(__m256i, LOAD256, STORE256, _mm256_min_epu32, 4, add_float_avx2)
}

AVX512 static inline __m512i add_fixed_avx512(__m512i sum, const uint32_t *prototype, const __m512i *query) {
    __m512i a = _mm512_sub_epi16(query[0], _mm512_loadu_si512(prototype));
    __m512i b = _mm512_sub_epi16(query[1], _mm512_loadu_si512(prototype + LANES));
    return _mm512_add_epi32(sum, _mm512_dpwssd_epi32(_mm512_madd_epi16(a, a), b, b));
}

AVX512 static inline __m512i add_float_avx512(__m512i sum, const uint32_t *prototype, const __m512 *query) {
    __m512 d[4];
    for (int c = 0; c < 4; c++) d[c] = query[c] - _mm512_loadu_ps(prototype + c * LANES);
    return (__m512i)((__m512)sum + ((d[0] * d[0] + d[1] * d[1]) + (d[2] * d[2] + d[3] * d[3])));
}

AVX512 static void advance_fixed_avx512(const void *point, const void *block, void *cells, ptrdiff_t count) {
    __m512i query[2] = {_mm512_set1_epi32(word_at(point, 0)), _mm512_set1_epi32(word_at(point, 1))};
    ADVANCE(__m512i, _mm512_loadu_si512, _mm512_storeu_si512, _mm512_min_epu32, 2, add_fixed_avx512)
}

AVX512 static void advance_float_avx512(const void *point, const void *block, void *cells, ptrdiff_t count) {
    __m512 query[4];
    for (int c = 0; c < 4; c++) query[c] = _mm512_set1_ps(((const float *)point)[c]);
    ADVANCE(__m512i, _mm512_loadu_si512, _mm512_storeu_si512, _mm512_min_epu32, 4, add_float_avx512)
}
#endif

#ifdef NEON
NEON static void gather_neon(const uint32_t **rows, ptrdiff_t words, uint32_t *block) {
    for (int lane = 0; lane < LANES; lane += 4)
        for (ptrdiff_t word = 0; word < words; word += 4) {
            uint32x4x2_t even = vzipq_u32(vld1q_u32(rows[lane] + word), vld1q_u32(rows[lane + 2] + word));
            uint32x4x2_t odd = vzipq_u32(vld1q_u32(rows[lane + 1] + word), vld1q_u32(rows[lane + 3] + word));
            for (int half = 0; half < 2; half++) {
                uint32x4x2_t columns = vzipq_u32(even.val[half], odd.val[half]);
                vst1q_u32(block + (word + 2 * half) * LANES + lane, columns.val[0]);
                vst1q_u32(block + (word + 2 * half + 1) * LANES + lane, columns.val[1]);
            }
        }
}

/* Eight lanes, so that one subtraction of 16-bit values feeds two accumulations. */
typedef struct {
    uint32x4_t low, high;
} Eight;

NEON static inline Eight load_eight(const uint32_t *cell) { return (Eight){vld1q_u32(cell), vld1q_u32(cell + 4)}; }
NEON static inline void store_eight(uint32_t *cell, Eight a) { vst1q_u32(cell, a.low), vst1q_u32(cell + 4, a.high); }
NEON static inline Eight min_eight(Eight a, Eight b) {
    return (Eight){vminq_u32(a.low, b.low), vminq_u32(a.high, b.high)};
}

NEON static inline Eight add_fixed_neon(Eight sum, const uint32_t *prototype, const int16x8_t *query) {
    int32x4_t low = (int32x4_t)sum.low, high = (int32x4_t)sum.high;
    for (int word = 0; word < 2; word++) {
        int16x8x2_t channels = vld2q_s16((const int16_t *)(prototype + word * LANES));
        for (int c = 0; c < 2; c++) {
            int16x8_t d = vsubq_s16(query[2 * word + c], channels.val[c]);
            low = vmlal_s16(low, vget_low_s16(d), vget_low_s16(d));
            high = vmlal_s16(high, vget_high_s16(d), vget_high_s16(d));
        }
    }
    return (Eight){(uint32x4_t)low, (uint32x4_t)high};
}

NEON static inline uint32x4_t add_float_neon(uint32x4_t sum, const uint32_t *prototype, const float32x4_t *query) {
    float32x4_t squares[4];
    for (int c = 0; c < 4; c++) {
        float32x4_t d = vsubq_f32(query[c], (float32x4_t)vld1q_u32(prototype + c * LANES));
        squares[c] = vmulq_f32(d, d);
    }
    float32x4_t cost = vaddq_f32(vaddq_f32(squares[0], squares[1]), vaddq_f32(squares[2], squares[3]));
    return (uint32x4_t)vaddq_f32((float32x4_t)sum, cost);
}

NEON static void advance_fixed_neon(const void *point, const void *block, void *cells, ptrdiff_t count) {
    int16x8_t query[4];
    for (int c = 0; c < 4; c++) query[c] = vld1q_dup_s16((const int16_t *)point + c);
    ADVANCE(Eight, load_eight, store_eight, min_eight, 2, add_fixed_neon)
}

NEON static void advance_float_neon(const void *point, const void *block, void *cells, ptrdiff_t count) {
    float32x4_t query[4];
    for (int c = 0; c < 4; c++) query[c] = vld1q_dup_f32((const float *)point + c);
    ADVANCE(uint32x4_t, vld1q_u32, vst1q_u32, vminq_u32, 4, add_float_neon)
}
#endif

/* Replaces the portable loops with those of `path`. */
static inline void choose_elastic_loops(Path path, ElasticLoops *loops) {
#ifdef AVX2
    if (path == PATH_AVX2) *loops = (ElasticLoops){gather_avx2, advance_fixed_avx2, advance_float_avx2};
    if (path == PATH_AVX512) *loops = (ElasticLoops){gather_avx2, advance_fixed_avx512, advance_float_avx512};
#endif
#ifdef NEON
    if (path == PATH_NEON) *loops = (ElasticLoops){gather_neon, advance_fixed_neon, advance_float_neon};
#endif
}
