// Both operands are decoded once into f32 panels of 16 rows, so one inner loop serves every type.
#include "isa/cube/product.h"

#include <algorithm>
#include <array>
#include <vector>

#include "isa/base/thread_scratch.h"
#include "isa/formats/float_environment.h"
#include "isa/operation/operands.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/cube/product.cpp"
#include <hwy/foreach_target.h>

#include "isa/formats/convert-inl.h"

HWY_BEFORE_NAMESPACE();
namespace davsim::isa::HWY_NAMESPACE {
namespace {

using enum Type;

constexpr size_t kSide = 16;
constexpr size_t kTileRows = 8;
// With 32 host registers there is room for twice the sums.
constexpr size_t kTilePanels = HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3 ? 1 : 2;

// One k of a panel's rows, or one row of a fractal of C.
struct alignas(64) Line {
    std::array<float, kSide> values;
};

// Scratch that only ever grows.
Line* lines(std::vector<Line>& store, size_t count) {
    if (store.size() < count) store.resize(count);
    return store.data();
}

HWY_INLINE Floats round_to_hf32(Floats value, bool ties_to_zero) {
    const Words bits = as<uint32_t>(value);
    const Words odd = ties_to_zero ? word(0) : And(ShiftRight<13>(bits), word(1));
    const Words rounded = And(Add(Add(bits, odd), word(0xFFF)), word(~0x1FFFU));
    return as<float>(IfThenElse(is_nan(magnitude_of(value)), word(kF32.nan), rounded));
}

// The element in the low bits of each word.
template <Type kType>
HWY_INLINE Floats lowest_element(Words words) {
    if constexpr (kType == S8) {
        return ConvertTo(Tag<float>(), ShiftRight<24>(ShiftLeft<24>(as<int32_t>(words))));
    } else {
        return widen<kType>(And(words, word(~0U >> (32 - bits_of(kType)))));
    }
}

// Rows past the last are zero.
template <Type kType>
void pack(const Factor& factor, uint32_t k, Line* panels) {
    constexpr uint32_t kPerWord = 32 / bits_of(kType), kWords = kBlockBytes / sizeof(uint32_t);
    for (uint32_t row = 0; row < round_up(factor.rows, kSide); row += stride<float>()) {
        const Ints rows = Iota(Tag<int32_t>(), static_cast<int32_t>(row)), last = splat<int32_t>(factor.rows - 1);
        const Ints first_words = ShiftLeft<3>(Min(rows, last));
        const auto absent = mask_as<uint32_t>(Gt(rows, last));
        Line* panel = panels + row / kSide * k;
        for (uint32_t index = 0; index * kPerWord < k; ++index) {
            const auto* block = reinterpret_cast<const uint32_t*>(factor.data + size_t{index} / kWords * factor.pitch);
            Words words = IfThenZeroElse(absent, GatherIndex(Tag<uint32_t>(), block + index % kWords, first_words));
            for (uint32_t at = index * kPerWord; at < std::min(k, (index + 1) * kPerWord); ++at) {
                Store(lowest_element<kType>(words), Tag<float>(), &panel[at].values[row % kSide]);
                words = ShiftRight<bits_of(kType) % 32>(words);
            }
        }
    }
}

void apply_scales(const Factor& factor, uint32_t k, Line* panels) {
    for (uint32_t row = 0; row < factor.rows; row += stride<float>()) {
        for (uint32_t group = 0; group < k / kScaleGroup; ++group) {
            std::array<uint32_t, kSide> codes{};
            for (uint32_t i = 0; i < stride<float>() && row + i < factor.rows; ++i) {
                codes[i] = std::to_integer<uint32_t>(factor.scales[factor.scale_offset(k, row + i, group)]);
            }
            const Floats scale = widen<E8M0>(LoadU(Tag<uint32_t>(), codes.data()));
            for (uint32_t at = group * kScaleGroup; at < (group + 1) * kScaleGroup; ++at) {
                float* values = &panels[row / kSide * k + at].values[row % kSide];
                Store(Mul(Load(Tag<float>(), values), scale), Tag<float>(), values);
            }
        }
    }
}

template <class Change>
HWY_INLINE void change_each(void* first_line, size_t count, Change change) {
    auto* values = static_cast<float*>(first_line);
    for (size_t i = 0; i < count * kSide; i += stride<float>()) {
        StoreU(change(LoadU(Tag<float>(), values + i)), Tag<float>(), values + i);
    }
}

// Two values of at most 11 significant bits have an exact product if both are zero or between these bounds.
bool moderate(const Line* panels, size_t count) {
    constexpr uint32_t kLeast = (127 - 60) << 23, kGreatest = (127 + 60) << 23;
    Words outliers = word(0);
    for (size_t i = 0; i < count; ++i) {
        for (size_t lane = 0; lane < kSide; lane += stride<float>()) {
            const Words magnitude = magnitude_of(Load(Tag<float>(), &panels[i].values[lane]));
            const auto outside = Or(below(magnitude, word(kLeast)), below(word(kGreatest), magnitude));
            outliers = Or(outliers, IfThenElseZero(outside, magnitude));
        }
    }
    return AllTrue(Tag<uint32_t>(), Eq(outliers, word(0)));
}

struct Packed {
    const Line* panels;
    bool exact;  // whether its products with another such operand need no rounding
};

Packed decode_factor(const Product& product, const Factor& factor, std::vector<Line>& store) {
    const size_t count = ceil_div(factor.rows, kSide) * product.k;
    Line* panels = lines(store, count);
    switch (factor.type) {
        case S8: pack<S8>(factor, product.k, panels); break;
        case F16: pack<F16>(factor, product.k, panels); break;
        case BF16: pack<BF16>(factor, product.k, panels); break;
        case E4M3: pack<E4M3>(factor, product.k, panels); break;
        case E5M2: pack<E5M2>(factor, product.k, panels); break;
        case HiF8: pack<HiF8>(factor, product.k, panels); break;
        case E2M1: pack<E2M1>(factor, product.k, panels); break;
        case E1M2: pack<E1M2>(factor, product.k, panels); break;
        default: pack<F32>(factor, product.k, panels); break;
    }
    if (factor.scales != nullptr) apply_scales(factor, product.k, panels);
    if (product.hf32) {
        change_each(panels, count,
                    [&](Floats value) HWY_ATTR { return round_to_hf32(value, product.hf32_ties_to_zero); });
    }
    if (factor.type == F32 && !product.hf32) return {panels, false};
    const bool wide_range = factor.type == F32 || factor.type == BF16 || factor.scales != nullptr;
    return {panels, !wide_range || moderate(panels, count)};
}

// The distances between panels, and how far along k to go.
struct Shape {
    size_t rows, panels, k, depth, c_pitch;
};

template <bool kFused>
HWY_INLINE Floats add_product(Floats sum, Floats a, Floats b) {
    return kFused ? MulAdd(a, b, sum) : Add(sum, Mul(a, b));
}

// One host vector's width of one or two panels of B, for eight rows. The sums are named, as SVE has no vector arrays.
template <bool kFused, size_t kPanels>
HWY_INLINE void multiply_tile(const float* a, const float* b, float* c, const Shape& shape) {
    const Tag<float> d;
    const size_t next_b = (kPanels - 1) * shape.k * kSide, next_c = (kPanels - 1) * shape.c_pitch * kSide;
    Floats l0, l1, l2, l3, l4, l5, l6, l7, r0, r1, r2, r3, r4, r5, r6, r7;
    const auto each_row = [&](auto visit) HWY_ATTR __attribute__((always_inline)) {
        visit(0, l0, r0), visit(1, l1, r1), visit(2, l2, r2), visit(3, l3, r3);
        visit(4, l4, r4), visit(5, l5, r5), visit(6, l6, r6), visit(7, l7, r7);
    };
    each_row([&](size_t row, Floats& left, Floats& right) HWY_ATTR {
        left = LoadU(d, c + row * kSide);
        right = LoadU(d, c + row * kSide + next_c);
    });
    for (size_t at = 0; at < shape.depth * kSide; at += kSide) {
        const Floats left_b = Load(d, b + at), right_b = Load(d, b + at + next_b);
        each_row([&](size_t row, Floats& left, Floats& right) HWY_ATTR {
            const Floats factor = Set(d, a[at + row]);
            left = add_product<kFused>(left, factor, left_b);
            if constexpr (kPanels == 2) right = add_product<kFused>(right, factor, right_b);
        });
    }
    each_row([&](size_t row, Floats& left, Floats& right) HWY_ATTR {
        StoreU(left, d, c + row * kSide);
        if constexpr (kPanels == 2) StoreU(right, d, c + row * kSide + next_c);
    });
}

template <bool kFused, size_t kPanels>
void multiply_panels(const Line* a, const Line* b, float* c, const Shape& shape) {
    for (size_t row = 0; row < shape.rows; row += kTileRows) {
        for (size_t lane = 0; lane < kSide; lane += stride<float>()) {
            multiply_tile<kFused, kPanels>(&a[row / kSide * shape.k].values[row % kSide], &b->values[lane],
                                           c + row * kSide + lane, shape);
        }
    }
}

// Fusing is only for exact products, where it cannot change a result.
template <bool kFused>
void multiply(const Line* a, const Line* b, float* c, const Shape& shape) {
    size_t panel = 0;
    for (; panel + kTilePanels <= shape.panels; panel += kTilePanels) {
        multiply_panels<kFused, kTilePanels>(a, b + panel * shape.k, c + panel * shape.c_pitch * kSide, shape);
    }
    if (panel < shape.panels) {
        multiply_panels<kFused, 1>(a, b + panel * shape.k, c + panel * shape.c_pitch * kSide, shape);
    }
}

// f32 holds the sum of 1024 products of int8 exactly.
void multiply_integers(const Line* a, const Line* b, int32_t* c, Shape shape) {
    constexpr size_t kExactDepth = 1024;
    const size_t count = shape.panels * shape.c_pitch * kSide;
    struct Sums {
        std::vector<float> floats;
        std::vector<int32_t> integers;
    };
    std::vector<float>& sums = thread_scratch<Sums>().floats;
    std::vector<int32_t>& totals = thread_scratch<Sums>().integers;
    totals.assign(count, 0);
    for (size_t first = 0; first < shape.k; first += kExactDepth) {
        sums.assign(count, 0);
        shape.depth = std::min(kExactDepth, shape.k - first);
        multiply<true>(a + first, b + first, sums.data(), shape);
        std::ranges::transform(totals, sums, totals.begin(),
                               [](int32_t total, float sum) { return total + static_cast<int32_t>(sum); });
    }
    std::transform(c, c + count, totals.begin(), c, [](int64_t start, int64_t total) {
        return static_cast<int32_t>(std::clamp<int64_t>(start + total, INT32_MIN, INT32_MAX));
    });
}

void accumulate_product(const Product& product, std::byte* c) {
    auto& [a_store, b_store] = thread_scratch<std::array<std::vector<Line>, 2>>();
    const Packed a = decode_factor(product, product.a, a_store), b = decode_factor(product, product.b, b_store);
    const Shape shape{product.a.rows, ceil_div(product.b.rows, kSide), product.k, product.k,
                      round_up(product.a.rows, kSide)};
    if (product.a.type == S8) return multiply_integers(a.panels, b.panels, reinterpret_cast<int32_t*>(c), shape);

    (a.exact && b.exact ? multiply<true> : multiply<false>)(a.panels, b.panels, reinterpret_cast<float*>(c), shape);
    // Hosts disagree on the bits of a NaN, so there is work here even without saturation.
    const Words nan = word(product.saturate ? 0 : kF32.nan);
    const Words limit = word(product.saturate ? kF32.largest : kF32.infinity);
    change_each(c, shape.panels * shape.c_pitch, [&](Floats sum) HWY_ATTR {
        const Words magnitude = magnitude_of(sum), sign = Xor(as<uint32_t>(sum), magnitude);
        return as<float>(IfThenElse(is_nan(magnitude), nan, Or(sign, Min(magnitude, limit))));
    });
}

}  // namespace
}  // namespace davsim::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace davsim::isa {

HWY_EXPORT(accumulate_product);

void accumulate(const Product& product, std::byte* c) {
    const DefaultFloatEnvironment environment;
    HWY_DYNAMIC_DISPATCH(accumulate_product)(product, c);
}

}  // namespace davsim::isa
#endif
