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
#define ADVANCE(Vector, load, store, least, all_ones, words_per_point, add_cost)                          \
    enum { WIDTH = sizeof(Vector) / 4, VECTORS = LANES / WIDTH };                                         \
    const uint32_t *prototype = block;                                                                    \
    uint32_t *cell = cells;                                                                               \
    Vector diagonal[VECTORS], left[VECTORS];                                                              \
    for (int v = 0; v < VECTORS; v++) diagonal[v] = load(cell - LANES + v * WIDTH), left[v] = all_ones;   \
    for (; count; count--, cell += LANES, prototype += words_per_point * LANES)                           \
        _Pragma("GCC unroll 4") for (int v = 0; v < VECTORS; v++) {                                       \
            Vector above = load(cell + v * WIDTH);                                                        \
            left[v] = add_cost(least(least(above, diagonal[v]), left[v]), prototype + v * WIDTH, query);  \
            store(cell + v * WIDTH, left[v]);                                                             \
            diagonal[v] = above;                                                                          \
        }

#ifdef AVX2
#define LOAD256(address) _mm256_loadu_si256((const __m256i *)(address))
#define STORE256(address, value) _mm256_storeu_si256((__m256i *)(address), value)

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
    const int32_t *pairs = point;
    __m256i query[2] = {_mm256_set1_epi32(pairs[0]), _mm256_set1_epi32(pairs[1])};
    ADVANCE(__m256i, LOAD256, STORE256, _mm256_min_epu32, _mm256_set1_epi32(-1), 2, add_fixed_avx2)
}

AVX2 static void advance_float_avx2(const void *point, const void *block, void *cells, ptrdiff_t count) {
    __m256 query[4];
    for (int c = 0; c < 4; c++) query[c] = _mm256_set1_ps(((const float *)point)[c]);
    ADVANCE(__m256i, LOAD256, STORE256, _mm256_min_epu32, _mm256_set1_epi32(-1), 4, add_float_avx2)
}
#endif

/* Replaces the portable loops with those of `path`. */
static inline void choose_elastic_loops(Path path, ElasticLoops *loops) {
#ifdef AVX2
    if (path >= PATH_AVX2) *loops = (ElasticLoops){gather_avx2, advance_fixed_avx2, advance_float_avx2};
#endif
}
