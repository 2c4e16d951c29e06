#include "model/hardware/scalar/vector_front_end.h"

#include <bit>
#include <cstring>
#include <utility>

namespace davsim::model {

isa::Value VectorFrontEnd::record(const InstructionWords& words) {
    recorder_.make_room_for(words);
    return recorder_.add(issue_.site(), words);
}

void VectorFrontEnd::record_stores(uint64_t to, std::span<const std::byte> data) {
    constexpr std::array kTypes = {isa::Type::U8, isa::Type::U16, isa::Type::U32, isa::Type::U64};
    while (!data.empty()) {
        const int order = std::min({3, std::countr_zero(to), static_cast<int>(std::bit_width(data.size())) - 1});
        const size_t bytes = size_t{1} << order;
        isa::VectorInstruction store{.op = isa::VectorOp::ScalarStore, .type = kTypes[order], .address = to};
        std::memcpy(&store.scalar, data.data(), bytes);
        record(std::bit_cast<InstructionWords>(store));
        to += bytes;
        data = data.subspan(bytes);
    }
}

void VectorFrontEnd::end() {
    if (!recorder_.end()) return;
    if (recorder_.partly_executed()) execute_recording();
    std::shared_ptr<const VectorFunction> function;
    try {
        function = issue_.task().vector_functions.prepare(recorder_.result());
    } catch (const isa::Fault& fault) {
        throw VectorFault(fault, recorder_.result());
    }
    issue_.spend(issue_.task().settings.scalar.vector_function_cycles);
    issue_.count_instruction();
    issue_.go_to(function->site);
    recorder_.release();
    const VectorShare share = share_of(function);
    issue_.push(isa::Pipe::V, {issue_.site(),
                               VectorCall{std::move(function), share, registers_.ctrl(), recorder_.partly_executed()}});
}

VectorShare VectorFrontEnd::share_of(const std::shared_ptr<const VectorFunction>& function) {
    // Scalar code that needed a function's outcome has waited for the one before to end.
    if (std::exchange(may_fuse_, false) && row_.function && !recorder_.partly_executed())
        return issue_.task().vector_functions.fuse(row_, function);
    row_ = {function};
    return VectorShare::of(*function);
}

void VectorFrontEnd::execute_recording() {
    issue_.drain(isa::Pipe::V);
    try {
        unit_->execute_so_far(recorder_, registers_.ctrl());
    } catch (const isa::Fault& fault) {
        throw VectorFault(fault, recorder_.result());
    }
}

const isa::Register& VectorFrontEnd::inspect(isa::Value handle) {
    if (!recording())
        throw isa::Fault(isa::FaultKind::IllegalInstruction, "only a vector function can dump a register");
    execute_recording();
    return recorder_.contents(handle);
}

uint64_t VectorFrontEnd::read_ar() {
    recording() ? execute_recording() : issue_.drain(isa::Pipe::V);
    return unit_->read_ar();
}

}  // namespace davsim::model
