/* The inner loops of the int8 matrix kernel. _dense.pyx has the algorithm, and the portable form of each loop. */
#include "cpu.h"

/* Packed weights are [panel][group][PANEL outputs][GROUP inputs], unless a path rearranges them. A quantised row may be
 * overrun by ROW_SLACK bytes. */
enum { PANEL = 16, GROUP = 4, ROW_SLACK = 16 };

/* Adding this to a small float rounds it, to nearest even, into the low byte of its bits. */
#define ROUNDER 12582912.0f
#define MAGNITUDE 0x7FFFFFFF

/* Some rows on their way through a layer. */
typedef struct {
    ptrdiff_t rows, inputs, outputs, groups;
    const int8_t *weights;
    const int32_t *weight_sums;
    const float *scales, *bias; /* like weight_sums, padded to whole panels */
    float floor;
    const float *x;
    int32_t *peaks;         /* the bits of each row's largest magnitude */
    float *factors, *steps; /* from a row to its integers, and back */
    int8_t *quantised;      /* [rows][groups * GROUP] */
    float *out;
} Batch;

typedef struct {
    void (*measure)(const Batch *batch);  /* x to peaks */
    void (*quantise)(const Batch *batch); /* x and factors to quantised */
    /* Fills some columns of out, from `column` on, and returns how many. */
    ptrdiff_t (*multiply)(const Batch *batch, ptrdiff_t column);
    void (*rearrange)(int8_t *weights, ptrdiff_t size); /* once, if it is not NULL */
} DenseLoops;

#if defined(AVX2) || defined(NEON)
/* Covers all rows with tiles `vectors` wide and as tall as possible. Each tile's sums stay in registers. */
#define TILES(tile, tallest, vectors)                                                            \
    do {                                                                                         \
        ptrdiff_t row = 0;                                                                       \
        for (; row + tallest <= b.rows; row += tallest) tile(&b, row, column, tallest, vectors); \
        UNROLLED for (int rest = 1; rest < tallest; rest++)                                      \
            if (row + rest == b.rows) tile(&b, row, column, rest, vectors);                      \
    } while (0)

INLINED const int8_t *weights_at(const Batch *b, ptrdiff_t column) {
    return b->weights + (column / PANEL * b->groups * PANEL + column % PANEL) * GROUP;
}
#endif

#ifdef AVX2
AVX2 INLINED __m256i first_lanes_avx2(ptrdiff_t count) {
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

AVX2 INLINED __m256 load_avx2(const float *x, ptrdiff_t left) {
    return left >= 8 ? _mm256_loadu_ps(x) : _mm256_maskload_ps(x, first_lanes_avx2(left));
}

AVX2 static void measure_avx2(const Batch *batch) {
    Batch b = *batch;
    for (ptrdiff_t row = 0; row < b.rows; row++, b.x += b.inputs) {
        __m256i peak = _mm256_setzero_si256();
        for (ptrdiff_t i = 0; i < b.inputs; i += 8)
            peak = _mm256_max_epi32(peak, (__m256i)load_avx2(b.x + i, b.inputs - i) & _mm256_set1_epi32(MAGNITUDE));
        __m128i half = _mm_max_epi32(_mm256_castsi256_si128(peak), _mm256_extracti128_si256(peak, 1));
        half = _mm_max_epi32(half, _mm_shuffle_epi32(half, _MM_SHUFFLE(1, 0, 3, 2)));
        b.peaks[row] = _mm_cvtsi128_si32(_mm_max_epi32(half, _mm_shuffle_epi32(half, _MM_SHUFFLE(2, 3, 0, 1))));
    }
}

AVX2 static void quantise_avx2(const Batch *batch) {
    Batch b = *batch;
    for (ptrdiff_t row = 0; row < b.rows; row++, b.x += b.inputs, b.quantised += b.groups * GROUP) {
        __m256 factor = _mm256_set1_ps(b.factors[row]);
        for (ptrdiff_t i = 0; i < b.inputs; i += 8) {
            __m256i rounded = (__m256i)(load_avx2(b.x + i, b.inputs - i) * factor + ROUNDER);
            __m256i bytes = _mm256_shuffle_epi8(rounded, _mm256_set1_epi32(0x0C080400));
            __m128i joined = _mm_unpacklo_epi32(_mm256_castsi256_si128(bytes), _mm256_extracti128_si256(bytes, 1));
            _mm_storel_epi64((__m128i *)(b.quantised + i), joined);
        }
    }
}

/* maddubs wants one unsigned side, so x takes the weight's sign. Two products of 127 * 127 do not saturate it. */
AVX2 INLINED void tile_avx2(const Batch *b, ptrdiff_t row, ptrdiff_t column, int rows, int vectors) {
    const int8_t *weights = weights_at(b, column), *x = b->quantised + row * b->groups * GROUP;
    __m256i sums[4][2] = {0};
    for (ptrdiff_t left = b->groups; left; left--, weights += PANEL * GROUP, x += GROUP)
        UNROLLED for (int v = 0; v < vectors; v++) {
            __m256i w = LOAD256(weights + 32 * v), size = _mm256_abs_epi8(w);
            UNROLLED for (int r = 0; r < rows; r++) {
                __m256i group = _mm256_set1_epi32(word_at(x, r * b->groups));
                __m256i pairs = _mm256_maddubs_epi16(size, _mm256_sign_epi8(group, w));
                sums[r][v] = _mm256_add_epi32(sums[r][v], _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
            }
        }
    UNROLLED for (int r = 0; r < rows; r++) UNROLLED for (int v = 0; v < vectors; v++) {
        ptrdiff_t at = column + 8 * v;
        __m256 y = _mm256_cvtepi32_ps(sums[r][v]) * b->steps[row + r] * _mm256_loadu_ps(b->scales + at);
        y = _mm256_max_ps(_mm256_set1_ps(b->floor), y + _mm256_loadu_ps(b->bias + at));
        float *out = b->out + (row + r) * b->outputs + at;
        if (b->outputs - at >= 8) _mm256_storeu_ps(out, y);
        else _mm256_maskstore_ps(out, first_lanes_avx2(b->outputs - at), y);
    }
}

AVX2 static ptrdiff_t multiply_avx2(const Batch *batch, ptrdiff_t column) {
    Batch b = *batch;
    if (b.outputs - column > 8) TILES(tile_avx2, 4, 2);
    else TILES(tile_avx2, 4, 1);
    return PANEL;
}

AVX512 INLINED __mmask16 first_lanes_avx512(ptrdiff_t count) { return count >= 16 ? 0xFFFF : (1 << count) - 1; }

AVX512 static void measure_avx512(const Batch *batch) {
    Batch b = *batch;
    ptrdiff_t last = (b.inputs - 1) / 16 * 16;
    __mmask16 tail = first_lanes_avx512(b.inputs - last);
    __m512i magnitude = _mm512_set1_epi32(MAGNITUDE);
    for (ptrdiff_t row = 0; row < b.rows; row++, b.x += b.inputs) {
        __m512i peak = _mm512_maskz_loadu_epi32(tail, b.x + last) & magnitude;
        for (ptrdiff_t i = 0; i < last; i += 16) peak = _mm512_max_epi32(peak, _mm512_loadu_si512(b.x + i) & magnitude);
        b.peaks[row] = _mm512_reduce_max_epi32(peak);
    }
}

/* dpbusd wants x unsigned, so these bytes are 128 too high, and each sum starts that much too low. */
AVX512 INLINED void store_unsigned_avx512(int8_t *quantised, __m512 x) {
    _mm_storeu_si128((__m128i *)quantised, _mm512_cvtepi32_epi8((__m512i)(x + (ROUNDER + 128))));
}

AVX512 static void quantise_avx512(const Batch *batch) {
    Batch b = *batch;
    ptrdiff_t last = (b.inputs - 1) / 16 * 16;
    __mmask16 tail = first_lanes_avx512(b.inputs - last);
    for (ptrdiff_t row = 0; row < b.rows; row++, b.x += b.inputs, b.quantised += b.groups * GROUP) {
        float factor = b.factors[row];
        for (ptrdiff_t i = 0; i < last; i += 16)
            store_unsigned_avx512(b.quantised + i, _mm512_loadu_ps(b.x + i) * factor);
        store_unsigned_avx512(b.quantised + last, _mm512_maskz_loadu_ps(tail, b.x + last) * factor);
    }
}

AVX512 INLINED void tile_avx512(const Batch *b, ptrdiff_t row, ptrdiff_t column, int rows, int vectors) {
    const int8_t *weights = weights_at(b, column), *x = b->quantised + row * b->groups * GROUP;
    __v16si sums[6][4]; /* as __m512i, GCC copies every sum at every step */
    UNROLLED for (int r = 0; r < rows; r++) UNROLLED for (int v = 0; v < vectors; v++)
        sums[r][v] = (__v16si)_mm512_loadu_si512(b->weight_sums + column + PANEL * v) * -128;
    for (ptrdiff_t left = b->groups; left; left--, weights += PANEL * GROUP, x += GROUP)
        UNROLLED for (int r = 0; r < rows; r++) {
            __m512i group = _mm512_set1_epi32(word_at(x, r * b->groups));
            UNROLLED for (int v = 0; v < vectors; v++) {
                __m512i w = _mm512_loadu_si512(weights + v * b->groups * PANEL * GROUP);
                sums[r][v] = (__v16si)_mm512_dpbusd_epi32((__m512i)sums[r][v], group, w);
            }
        }
    __mmask16 tail = first_lanes_avx512(b->outputs - column - PANEL * (vectors - 1));
    UNROLLED for (int r = 0; r < rows; r++) UNROLLED for (int v = 0; v < vectors; v++) {
        ptrdiff_t at = column + PANEL * v;
        __m512 y = _mm512_cvtepi32_ps((__m512i)sums[r][v]) * b->steps[row + r] * _mm512_loadu_ps(b->scales + at);
        y = _mm512_max_ps(_mm512_set1_ps(b->floor), y + _mm512_loadu_ps(b->bias + at));
        _mm512_mask_storeu_ps(b->out + (row + r) * b->outputs + at, v == vectors - 1 ? tail : 0xFFFF, y);
    }
}

AVX512 static ptrdiff_t multiply_avx512(const Batch *batch, ptrdiff_t column) {
    Batch b = *batch;
    int panels = b.outputs - column > 3 * PANEL ? 4 : b.outputs - column > PANEL ? 2 : 1;
    if (panels == 4) TILES(tile_avx512, 6, 4);
    else if (panels == 2) TILES(tile_avx512, 6, 2);
    else TILES(tile_avx512, 6, 1);
    return panels * PANEL;
}
#endif

#ifdef NEON
/* The last `count` values of a row, fewer than four, and zeros after them. */
NEON INLINED float32x4_t load_tail_neon(const float *x, ptrdiff_t count) {
    float32x4_t values = vld1q_lane_f32(x, vdupq_n_f32(0), 0);
    if (count > 1) values = vld1q_lane_f32(x + 1, values, 1);
    return count > 2 ? vld1q_lane_f32(x + 2, values, 2) : values;
}

NEON INLINED void store_neon(float *out, float32x4_t values, ptrdiff_t left) {
    if (left >= 4) return vst1q_f32(out, values);
    if (left > 0) vst1q_lane_f32(out, values, 0);
    if (left > 1) vst1q_lane_f32(out + 1, values, 1);
    if (left > 2) vst1q_lane_f32(out + 2, values, 2);
}

NEON INLINED int32x4_t raise_peak_neon(int32x4_t peak, float32x4_t x) {
    return vmaxq_s32(peak, (int32x4_t)vabsq_f32(x));
}

NEON static void measure_neon(const Batch *batch) {
    Batch b = *batch;
    for (ptrdiff_t row = 0; row < b.rows; row++) {
        int32x4_t peak = vdupq_n_s32(0);
        for (ptrdiff_t left = b.inputs / 32; left; left--, b.x += 32)
            UNROLLED for (int i = 0; i < 32; i += 4) peak = raise_peak_neon(peak, vld1q_f32(b.x + i));
        for (ptrdiff_t left = b.inputs % 32 / 4; left; left--, b.x += 4) peak = raise_peak_neon(peak, vld1q_f32(b.x));
        if (b.inputs & 3) peak = raise_peak_neon(peak, load_tail_neon(b.x, b.inputs & 3)), b.x += b.inputs & 3;
        int32x2_t half = vmax_s32(vget_low_s32(peak), vget_high_s32(peak));
        vst1_lane_s32(b.peaks + row, vpmax_s32(half, half), 0);
    }
}

NEON INLINED void store_rounded_neon(int8_t *quantised, float32x4_t low, float32x4_t high, float factor) {
    low = vaddq_f32(vmulq_n_f32(low, factor), vdupq_n_f32(ROUNDER));
    high = vaddq_f32(vmulq_n_f32(high, factor), vdupq_n_f32(ROUNDER));
    vst1_s8(quantised, vmovn_s16(vuzpq_s16((int16x8_t)low, (int16x8_t)high).val[0]));
}

NEON static void quantise_neon(const Batch *batch) {
    Batch b = *batch;
    float32x4_t zero = vdupq_n_f32(0);
    for (ptrdiff_t row = 0; row < b.rows; row++) {
        float factor = b.factors[row];
        for (ptrdiff_t left = b.inputs / 32; left; left--, b.x += 32, b.quantised += 32)
            UNROLLED for (int i = 0; i < 32; i += 8)
                store_rounded_neon(b.quantised + i, vld1q_f32(b.x + i), vld1q_f32(b.x + i + 4), factor);
        for (ptrdiff_t left = b.inputs % 32 / 4; left; left--, b.x += 4, b.quantised += 4)
            store_rounded_neon(b.quantised, vld1q_f32(b.x), zero, factor);
        if (b.inputs & 3) {
            store_rounded_neon(b.quantised, load_tail_neon(b.x, b.inputs & 3), zero, factor);
            b.x += b.inputs & 3, b.quantised += 4;
        }
    }
}

/* For each eight outputs of a group: their inputs 0 and 1, and then their inputs 2 and 3. */
NEON static void rearrange_neon(int8_t *weights, ptrdiff_t size) {
    for (int16_t *at = (int16_t *)weights; size; size -= 32, at += 16) {
        int16x8x2_t halves = vld2q_s16(at);
        vst1q_s16(at, halves.val[0]), vst1q_s16(at + 8, halves.val[1]);
    }
}

/* Adds one group of x times its weights. Two products of 127 * 127 fit in 16 bits, so sixteen take only smull, smlal
 * and sadalp. As the weights are arranged, a lane ends as one output's sum. */
NEON INLINED void add_group_neon(int32x4_t *sums, const int8x16_t *w, const int8_t *x, int vectors) {
#ifdef __aarch64__
    int16x8x2_t pairs = vld2q_dup_s16((const int16_t *)x);
    int8x16_t x01 = (int8x16_t)pairs.val[0], x23 = (int8x16_t)pairs.val[1];
#else
    int16x4x2_t pairs = vld2_dup_s16((const int16_t *)x);
    int8x8_t x01 = (int8x8_t)pairs.val[0], x23 = (int8x8_t)pairs.val[1];
#endif
    UNROLLED for (int v = 0; v < vectors; v += 2) {
        int8x16_t w01 = w[v], w23 = w[v + 1];
#ifdef __aarch64__
        int16x8_t low = vmull_s8(vget_low_s8(w01), vget_low_s8(x01)), high = vmull_high_s8(w01, x01);
        sums[v] = vpadalq_s16(sums[v], vmlal_s8(low, vget_low_s8(w23), vget_low_s8(x23)));
        sums[v + 1] = vpadalq_s16(sums[v + 1], vmlal_high_s8(high, w23, x23));
#else
        int16x8_t low = vmull_s8(vget_low_s8(w01), x01), high = vmull_s8(vget_high_s8(w01), x01);
        sums[v] = vpadalq_s16(sums[v], vmlal_s8(low, vget_low_s8(w23), x23));
        sums[v + 1] = vpadalq_s16(sums[v + 1], vmlal_s8(high, vget_high_s8(w23), x23));
#endif
    }
}

NEON INLINED void tile_neon(const Batch *b, ptrdiff_t row, ptrdiff_t column, int rows, int vectors) {
    const int8_t *weights = weights_at(b, column), *x[4];
    int32x4_t sums[4][4];
    UNROLLED for (int r = 0; r < rows; r++) x[r] = b->quantised + (row + r) * b->groups * GROUP;
    UNROLLED for (int r = 0; r < rows; r++) UNROLLED for (int v = 0; v < vectors; v++) sums[r][v] = vdupq_n_s32(0);
    for (ptrdiff_t left = b->groups; left; left--, weights += PANEL * GROUP) {
        int8x16_t w[4];
        UNROLLED for (int v = 0; v < vectors; v++) w[v] = vld1q_s8(weights + 16 * v);
        UNROLLED for (int r = 0; r < rows; r++) add_group_neon(sums[r], w, x[r], vectors), x[r] += GROUP;
    }
    UNROLLED for (int v = 0; v < vectors; v++) {
        ptrdiff_t at = column + 4 * v;
        float32x4_t scale = vld1q_f32(b->scales + at), bias = vld1q_f32(b->bias + at), y[4];
        UNROLLED for (int r = 0; r < rows; r++) {
            y[r] = vmulq_f32(vmulq_n_f32(vcvtq_f32_s32(sums[r][v]), b->steps[row + r]), scale);
            y[r] = vmaxq_f32(vdupq_n_f32(b->floor), vaddq_f32(y[r], bias));
        }
        UNROLLED for (int r = 0; r < rows; r++) store_neon(b->out + (row + r) * b->outputs + at, y[r], b->outputs - at);
    }
}

NEON static ptrdiff_t multiply_neon(const Batch *batch, ptrdiff_t column) {
    enum { TALLEST = sizeof(void *) == 8 ? 4 : 2 }; /* 32 vector registers, or 16 */
    Batch b = *batch;
    if (b.outputs - column > 8) TILES(tile_neon, TALLEST, 4);
    else TILES(tile_neon, TALLEST, 2);
    return PANEL;
}
#endif

/* Replaces the portable loops with those of `path`. */
static inline void choose_dense_loops(Path path, DenseLoops *loops) {
#ifdef AVX2
    if (path == PATH_AVX2) *loops = (DenseLoops){measure_avx2, quantise_avx2, multiply_avx2};
    if (path == PATH_AVX512) *loops = (DenseLoops){measure_avx512, quantise_avx512, multiply_avx512};
#endif
#ifdef NEON
    if (path == PATH_NEON) *loops = (DenseLoops){measure_neon, quantise_neon, multiply_neon, rearrange_neon};
#endif
}
