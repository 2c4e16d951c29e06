// Which loads a value of scalar code, or of a thread, may come from. That code is native, and only its accesses are
// seen. So a value that equals one that was loaded is taken for it, and any other may depend on all that was loaded
// since its line last ran.
#pragma once

#include <deque>
#include <optional>
#include <unordered_map>

#include "model/base/events/vector_function.h"

namespace davsim::model::origins {

// The type of the scalar that the instruction takes as data, or None.
isa::Type scalar_type_of(const isa::VectorInstruction& instruction);

class ScalarInputs {
public:
    // One block's scalar code, or one warp.
    using Reader = uint32_t;

    struct Load {
        size_t effect;
        uint64_t value;  // not of a thread
        uint32_t bytes;
        isa::Space space;
        std::optional<uint16_t> thread = std::nullopt;
        bool follows_vector_work = false;
    };

    // Some of a reader's loads.
    struct Window {
        Reader reader = 0;
        uint32_t first = 0, end = 0;
        bool exchanged = false;  // the threads have passed values around since the first
    };

    struct Sources {
        std::vector<size_t> effects;
        bool is_copy = false;  // of the only one
    };

    Reader add_reader();
    void load(Reader reader, Load load);
    void exchange(Reader reader);
    Window use(Reader reader, const isa::Site* site);
    Window call(Reader reader, const std::shared_ptr<const VectorFunction>& function);

    Sources of_store(Window window, std::span<const std::byte> stored, std::optional<uint16_t> thread) const;
    Sources of_operand(Window window, const isa::Site* site, const isa::VectorInstruction& instruction) const;

private:
    struct Loads {
        std::vector<Load> list;
        std::unordered_map<const isa::Site*, Window> windows;
        uint32_t exchanged = 0;  // of the list
        bool has_called = false;
    };

    // An operand that has stayed the same while the loads before it changed is a constant.
    struct Operand {
        uint64_t scalar, loaded;  // at first
        bool varies = false, ignores_loads = false;
    };

    struct Function {
        std::shared_ptr<const VectorFunction> function;
        std::unordered_map<const isa::Site*, uint64_t> first_scalars;
    };

    std::optional<size_t> find(Window window, uint64_t value, uint32_t bytes) const;

    std::deque<Loads> readers_;
    std::unordered_map<const VectorFunction*, Function> functions_;
    std::unordered_map<const isa::Site*, Operand> operands_;
};

}  // namespace davsim::model::origins
