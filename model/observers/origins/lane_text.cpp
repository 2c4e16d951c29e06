// Says what a vector instruction did in one lane.
#include <fmt/format.h>

#include "model/observers/origins/wanted_lanes.h"

namespace davsim::model::origins {
namespace {

using isa::Port;
using Lane = WantedLanes::Lane;

std::string_view words_for(isa::Rounding rounding) {
    constexpr auto kWords = std::to_array<std::string_view>(
        {"; rounded to nearest even", "; rounded to nearest, ties away", "; rounded down", "; rounded up",
         "; rounded towards zero", "; rounded to odd", "; rounded the hybrid way", ""});
    return kWords.at(static_cast<size_t>(rounding));
}

std::string_view words_for(isa::Comparison comparison) {
    constexpr auto kWords = std::to_array<std::string_view>({" == ", " != ", " < ", " <= ", " > ", " >= "});
    return kWords.at(static_cast<size_t>(comparison));
}

std::string name_of(const Execution& execution, const Lane& lane) {
    if (lane.port == Port::Ub) return fmt::format("UB {:#x}", lane.offset);
    if (execution.kind_of(lane.port) == isa::RegisterKind::Align) return "the align register";
    return fmt::format("lane {}", lane.offset / isa::bytes_of(lane.type));
}

// Bits that are masked and shifted read best as such.
std::string values_of(const Execution& execution, const std::vector<Element>& elements) {
    using enum isa::VectorOp;
    constexpr std::array kOnBits = {Vand, Vor, Vxor, Vnot, Vshls, Vshrs};
    const bool is_bits = std::ranges::count(kOnBits, execution.instruction.op) > 0 && elements.size() == 1 &&
                         isa::is_integer(elements.front().type);
    return is_bits ? fmt::format("{:#x}", elements.front().code) : text_of(elements);
}

std::string_view which_operand(const Execution& execution, Port port) {
    if (port == Port::C && execution.instruction.merging) return " of the destination";
    if (execution.row.operands.b != isa::RegisterKind::Vector || execution.row.op_class != isa::VectorClass::Compute)
        return "";
    return port == Port::A ? " of the first operand" : " of the second operand";
}

std::string describe_move(const Execution& execution, const WantedLanes& lanes, const Lane& result) {
    const std::string name = name_of(execution, result);
    const auto assignment = [&](const Lane& holder) {
        return fmt::format("{} = {}", name, execution.element_in(holder.port, holder.offset, holder.type).text());
    };
    const bool stores = result.port == Port::Ub;
    if (stores && lanes.is_masked_off(result) && !lanes.written().contains(result.offset))
        return name + " is not written, as its lane is masked off";
    for (const Port port : {Port::Ub, Port::A, Port::B, Port::C}) {
        const std::vector<Lane> sources = lanes.sources_of(result, port);
        if (sources.empty()) continue;
        const std::string from = name_of(execution, sources.front());
        if (execution.is_predicate(port)) return fmt::format("{} takes the bits from {} on", name, from);
        return fmt::format("{}, from {}{}", assignment(stores ? sources.front() : result), from,
                           which_operand(execution, port));
    }
    if (!stores) return assignment(result) + (lanes.is_masked_off(result) ? ", as it is masked off" : "");
    if (execution.scalar.type == isa::Type::None) return name + " takes AR";
    return fmt::format("{} = {}", name, Element{result.type, execution.scalar.code}.text());
}

}  // namespace

std::string describe(const Execution& execution, const WantedLanes& lanes, const Lane& result) {
    const isa::VectorInstruction& instruction = execution.instruction;
    std::string text = name_of(execution, result);
    if (execution.is_predicate(result.port)) {
        text += execution.is_on(result.port, result.offset) ? " is on" : " is off";
    } else if (execution.moves()) {
        return describe_move(execution, lanes, result);
    } else {
        text += " = " + values_of(execution, {execution.element_in(result.port, result.offset, result.type)});
    }
    if (lanes.is_masked_off(result)) return text + ", as it is masked off";

    std::vector<std::string> operands;
    for (const Port port : {Port::A, Port::B, Port::C}) {
        const std::vector<Element> elements = lanes.operands_of(result, port);
        if (!elements.empty()) operands.push_back((port == Port::C ? "its own " : "") + values_of(execution, elements));
    }
    if (execution.scalar.type != isa::Type::None)
        operands.push_back((instruction.op == isa::VectorOp::Plt ? "the count " : "the scalar ") +
                           execution.scalar.text());
    if (operands.empty()) return text;
    const bool compares = execution.row.family == isa::VectorFamily::Comparisons;
    return fmt::format("{}, from {}{}{}", text,
                       fmt::join(operands, compares ? words_for(isa::Comparison{instruction.variant}) : " and "),
                       words_for(instruction.rounding),
                       instruction.saturation == isa::Saturation::On ? ", saturating" : "");
}

}  // namespace davsim::model::origins
