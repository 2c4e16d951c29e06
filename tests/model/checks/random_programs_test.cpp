// Holds the trace against what instructions really do, in random programs over the whole table.
#include <algorithm>
#include <catch2/catch.hpp>
#include <cstring>
#include <random>

#include "isa/base/fault.h"
#include "isa/formats/types.h"
#include "isa/vector/semantics/predicate_moves.h"
#include "isa/vector/table/distributions.h"
#include "model/observers/tracing/dry_run.h"
#include "model/observers/tracing/known_flows.h"
#include "tests/model/checks/traced.h"

namespace davsim::model::test {
namespace {

using namespace isa;
using enum VectorOp;
using Forms = std::vector<VectorInstruction>;

Forms forms_of(VectorOp op) {
    Forms forms;
    for (uint8_t type = 0; name_of(Type{type}) != "unknown"; ++type) {
        for (uint8_t source = 0; name_of(Type{source}) != "unknown"; ++source) {
            const uint8_t variants = source == type ? 32 : 4;
            for (uint8_t variant = 0; variant < variants; ++variant) {
                const VectorInstruction form{
                    .op = op, .type = Type{type}, .source_type = Type{source}, .variant = variant};
                try {
                    const VectorProgram program({form});
                    forms.push_back(form);
                } catch (const Fault&) {
                    continue;
                }
            }
        }
    }
    return forms;
}

const Forms& cached_forms(VectorOp op) {
    static std::vector<Forms> forms(vector_table().size());
    Forms& own = forms[static_cast<size_t>(op)];
    if (own.empty()) own = forms_of(op);
    return own;
}

class Generator {
public:
    Traced function;

    // A plain function has constant masks and indices, and never stores where it loads or has stored.
    Generator(uint32_t seed, bool plain) : random_(seed), plain_(plain) {
        for (int i = 0; i < 3; ++i) values(RegisterKind::Vector).push_back(function.load(32 * below(32)));
        emit(Vldas);
        emit(Plt);
        emit(Pset);
        values(RegisterKind::Predicate).push_back(function.first(kRegisterBytes));
        if (!plain) emit(Vcmp);
    }

    uint32_t below(size_t count) { return random_() % count; }

    Bytes bytes() {
        Bytes ub(kUbBytes);
        for (size_t i = 0; i < ub.size(); i += 4) {
            const uint32_t word = random_();
            std::memcpy(&ub[i], &word, 4);
        }
        return ub;
    }

    void emit(VectorOp op) {
        const VectorOpInfo& row = info(op);
        const Forms& forms = cached_forms(op);
        VectorInstruction next = forms[below(forms.size())];
        next.a = pick(row.operands.a);
        next.b = pick(row.operands.b);
        next.c = pick(row.operands.c);
        next.mask = pick(row.operands.mask);
        next.merging = row.operands.c == RegisterKind::Vector && below(2) == 0;
        next.scalar = op == Vsldb || op == Vsstb ? below(3) + plain_ : below(below(2) == 0 ? 32 : 257);
        if (row.op_class == VectorClass::Load || row.op_class == VectorClass::Store) {
            const bool is_high = (row.op_class == VectorClass::Store) == (plain_ || below(4) != 0);
            next.address = (is_high ? 2048 : 0) + 32 * below(8) + skew_for(next);
        }
        if (op == Vselr && plain_) next.b = function.add({.op = Vci, .type = Type::S8, .scalar = below(256)});
        if (op == Vgather2) next.a = indices(next.a, next.type, 63);
        if (op == Vgather2Bc) next.a = indices(next.a, Type::U32, 63);
        if (op == Vgatherb) next.a = indices(next.a, Type::U32, 0x1E0);
        // A mark cannot be put on every place that a marked index or count might have led a store to.
        if (op == Vscatter) next.b = indices(kUnwritten, bytes_of(next.type) == 4 ? Type::U32 : Type::U16, 0x7D);
        if (op == Vstur) {
            function.add({.op = Vsqz, .type = Type::U8, .variant = 1, .a = next.a, .mask = function.first(below(100))});
        }
        const Value result = function.add(next);
        values(row.first_result).push_back(result);
        values(row.second_result).push_back(result + 1);
    }

    // Stores the latest values.
    void finish() {
        const std::vector<Value>& vectors = values(RegisterKind::Vector);
        function.store(vectors.back(), 3072, below(2) == 0 ? 256 : below(256));
        function.store(vectors[vectors.size() - 2], 3328, below(2) == 0 ? 256 : below(256));
        const Value mask = values(RegisterKind::Predicate).back();
        function.store(function.add({.op = Vdups, .type = Type::U8, .mask = mask, .scalar = 1}), 3584);
        function.add({.op = Vstas, .c = values(RegisterKind::Align).back(), .address = 3840 + below(32)});
    }

private:
    std::vector<Value>& values(RegisterKind kind) { return values_[static_cast<size_t>(kind)]; }

    // The given bits of a value, or of a constant.
    Value indices(Value any, Type type, uint64_t bits) {
        if (plain_ || any == kUnwritten) any = function.add({.op = Vci, .type = Type::S8});
        const Value limit = function.add({.op = Vbr, .type = type, .scalar = bits});
        return function.add({.op = Vand, .type = Type::U8, .a = any, .b = limit, .mask = function.first(256)});
    }

    Value pick(RegisterKind kind) {
        if (kind == RegisterKind::None || (!plain_ && below(30) == 0)) return kUnwritten;
        const std::vector<Value>& known = values(kind);
        return known[known.size() - 1 - below(std::min<size_t>(known.size(), 3))];
    }

    uint32_t skew_for(const VectorInstruction& next) {
        uint32_t alignment = kBlockBytes;
        if (next.op == Vlds) alignment = extent_of(LoadDistribution{next.variant}).alignment;
        if (next.op == Vsts) alignment = extent_of(StoreDistribution{next.variant}).alignment;
        if (next.op == Vgather2 || next.op == ScalarStore) alignment = 8;
        if (next.op == Vldas || info(next.op).operands.c == RegisterKind::Align) alignment = 1;
        if (next.op == Vgather2Bc || next.op == Vscatter || next.op == Sprsts) alignment = 4;
        if (next.op == Plds || next.op == Psts || next.op == Pstu) alignment = packed_bits(next).alignment();
        return below(kBlockBytes) / alignment * alignment;
    }

    std::mt19937 random_;
    bool plain_;
    std::vector<Value> values_[4];
};

Bytes covered_by(const std::vector<VectorAccesses::Run>& runs) {
    Bytes covered(kUbBytes);
    for (const auto& run : runs) std::fill_n(covered.begin() + run.address, run.bytes, 1);
    return covered;
}

Bytes after(const Traced& function, Bytes ub) {
    function.run(ub);
    return ub;
}

// kUbBytes if there is none.
template <class Test>
uint32_t first_byte(Test test) {
    uint32_t address = 0;
    while (address < kUbBytes && !test(address)) ++address;
    return address;
}

void check_accesses(Generator& generator) {
    const Traced& function = generator.function;
    const Bytes before = generator.bytes(), expected = after(function, before);
    const VectorAccesses accesses = function.accesses(before);
    const Bytes read = covered_by(accesses.reads), written = covered_by(accesses.writes);
    REQUIRE(first_byte([&](uint32_t i) { return !written[i] && expected[i] != before[i]; }) == kUbBytes);

    // Every byte that is not read changes, so this also shows a byte that is said to be written and is not.
    Bytes other = generator.bytes();
    for (uint32_t i = 0; i < kUbBytes; ++i) other[i] = read[i] ? before[i] : before[i] ^ (other[i] | 1);
    const Bytes actual = after(function, other);
    REQUIRE(first_byte([&](uint32_t i) { return written[i] && actual[i] != expected[i]; }) == kUbBytes);

    VectorTrace trace;
    Bytes ub = accesses.depends_on_data ? before : generator.bytes();
    function.interpret(ub, trace);
    const VectorAccesses again = function.accesses(trace);
    REQUIRE(text_of(again.reads) == text_of(accesses.reads));
    REQUIRE(text_of(again.writes) == text_of(accesses.writes));
    REQUIRE(again.hazards.size() == accesses.hazards.size());
}

// Holds the flows that a key leads to against those of the call itself.
class KeyChecker final : public VectorWatcher {
public:
    void executed(uint32_t /*index*/, const Call& call, const Slots& /*slots*/) override {
        for (const MaskValue mask : {MaskValue::Actual, MaskValue::Any}) {
            const std::optional<FlowKey> key = flow_key(call, mask);
            if (!key) continue;
            const KnownFlows::Found own = known_.find(call, mask);
            const KnownFlows::Found kept =
                known_.find(call, mask, *key, key->mask_counts() ? known_.masks.number_of(*call.mask) : 0);
            if (own.shape != kept.shape || own.base != kept.base || own.steering != kept.steering)
                FAIL("the key of " << describe(*call.instruction) << " misses something");
        }
    }
    void barrier(Barrier /*barrier*/) override {}

private:
    KnownFlows known_;
};

// `known` and `keys` have seen all earlier programs.
void check_shortcuts(Generator& generator, const std::shared_ptr<KnownFlows>& known, KeyChecker& keys) {
    const Traced& function = generator.function;
    const VectorProgram program(function.code);
    Bytes ub = generator.bytes();
    const VectorAccesses real = function.accesses(ub);
    RegisterFile registers;
    program.run(std::as_writable_bytes(std::span(ub)), {}, registers, &keys);

    // The second finds what the first has left.
    for (int run = 0; run < 2; ++run) {
        VectorTrace trace(nullptr, known);
        REQUIRE(trace_without_data(program, {}, kUbBytes, trace) == !real.depends_on_data);
        if (real.depends_on_data) continue;
        const VectorAccesses dry = function.accesses(trace);
        REQUIRE(text_of(dry.reads) == text_of(real.reads));
        REQUIRE(text_of(dry.writes) == text_of(real.writes));
        REQUIRE(dry.hazards.size() == real.hazards.size());
        REQUIRE(dry.uses_unwritten_register == real.uses_unwritten_register);
    }
}

void check_marks(Generator& generator) {
    Bytes ub = generator.bytes(), other = ub, marked(kUbBytes);
    const uint32_t rarity = 2 << generator.below(7);
    for (uint32_t i = generator.below(rarity); i < kUbBytes; i += 1 + generator.below(rarity)) {
        marked[i] = 1 + generator.below(3);
        other[i] ^= 1 + generator.below(255);
    }
    const VectorMarks marks{marked, [](uint32_t, VectorMarks::Source source, uint32_t) -> uint8_t {
                                return source == VectorMarks::Source::Memory ? 9 : 0;
                            }};
    VectorTrace trace(&marks);
    generator.function.run(ub, &trace);
    generator.function.run(other);
    REQUIRE(first_byte([&](uint32_t i) { return ub[i] != other[i] && marked[i] == 0; }) == kUbBytes);
}

TEST_CASE("the trace misses nothing that an instruction depends on") {
    const auto known = std::make_shared<KnownFlows>();
    KeyChecker keys;
    uint32_t seed = 0;
    for (const VectorOpInfo& row : vector_table()) {
        if (row.family == VectorFamily::None) continue;
        REQUIRE(!cached_forms(row.op).empty());
        for (int round = 0; round < (row.family == VectorFamily::Arithmetic ? 50 : 400); ++round) {
            CAPTURE(row.mnemonic, ++seed);
            Generator generator(seed, false);
            for (uint32_t others = generator.below(6); others > 0; --others) {
                const VectorOpInfo& other = vector_table()[generator.below(vector_table().size())];
                if (other.family != VectorFamily::None) generator.emit(other.op);
            }
            for (uint32_t count = 1 + generator.below(2); count > 0; --count) generator.emit(row.op);
            generator.finish();
            check_accesses(generator);
            check_marks(generator);
            check_shortcuts(generator, known, keys);
        }
    }
}

TEST_CASE("loads, stores and moves read and mark no more than they depend on") {
    uint32_t seed = 0;
    for (const VectorOpInfo& row : vector_table()) {
        using enum VectorFamily;
        if (row.family != Loads && row.family != Stores && row.family != Movement) continue;
        for (int round = 0; round < (row.op == Vlds || row.op == Vsts ? 80 : 12); ++round) {
            CAPTURE(row.mnemonic, ++seed);
            Generator generator(seed, true);
            generator.emit(row.op);
            generator.finish();
            const Traced& function = generator.function;
            const Bytes before = generator.bytes(), expected = after(function, before);
            const VectorAccesses accesses = function.accesses(before);
            REQUIRE(!accesses.depends_on_data);
            const Bytes read = covered_by(accesses.reads), written = covered_by(accesses.writes);
            const auto is_idle = [&](uint32_t address) {
                if (!read[address]) return false;
                Bytes ub = before;
                ub[address] ^= 0xFF;
                function.run(ub);
                ub[address] ^= 0xFF;
                return ub == expected;
            };
            REQUIRE(first_byte(is_idle) == kUbBytes);

            Bytes ub = before, marked(kUbBytes);
            for (uint32_t i = generator.below(8); i < kUbBytes; i += 1 + generator.below(8)) {
                marked[i] = 2;
                ub[i] ^= 0xFF;
            }
            const VectorMarks marks{marked, nullptr};
            VectorTrace trace(&marks);
            function.run(ub, &trace);
            REQUIRE(first_byte([&](uint32_t i) { return (ub[i] != expected[i]) != (marked[i] != 0); }) == kUbBytes);
            REQUIRE(first_byte([&](uint32_t i) { return !written[i] && expected[i] != before[i]; }) == kUbBytes);
        }
    }
}

}  // namespace
}  // namespace davsim::model::test
