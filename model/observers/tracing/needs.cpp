#include "model/observers/tracing/needs.h"

namespace davsim::model {
namespace {

// `wanted` is null for a store, which needs everything.
void follow_back(const isa::Flow& flow, const RegisterBytes* wanted, std::array<RegisterBytes, 4>& operands,
                 std::vector<ByteRange>& loaded) {
    const auto need = [&](uint32_t offset, uint32_t bytes) {
        if (flow.from.port == isa::Port::Ub) return append_range(loaded, offset, bytes);
        RegisterBytes& operand = operands[static_cast<size_t>(flow.from.port)];
        for (uint32_t i = 0; i < bytes; ++i) operand[offset + i] = true;
    };
    const bool wants_all = wanted == nullptr || wanted->all();
    for (uint32_t element = 0; element < flow.count; ++element) {
        const uint32_t to = flow.to.at(element), from = flow.from.at(element);
        for (uint32_t i = 0; i < flow.to.bytes; ++i) {
            if (!wants_all && !(*wanted)[to + i]) continue;
            if (wants_all || flow.kind == isa::Flow::Kind::Mix) {
                need(from, flow.from.bytes);
                break;
            }
            need(from + i, 1);
        }
    }
}

}  // namespace

const Needs& NeedsCache::find_or_answer(const Question& question) {
    auto entry = answers_.find(question);
    if (entry == answers_.end()) entry = answers_.emplace(question, answer(question)).first;
    if (question.shape >= latest_.size()) latest_.resize(question.shape + 1);
    latest_[question.shape] = &*entry;
    return entry->second;
}

Needs NeedsCache::answer(const Question& question) {
    using enum isa::Port;
    std::array<RegisterBytes, 4> operands;
    std::vector<ByteRange> loaded;
    for (const isa::Flow& flow : shapes_[question.shape].flows) {
        if (flow.from.port == Nothing) continue;
        const RegisterBytes& wanted = sets_[flow.to.port == Result ? question.result : question.second_result];
        follow_back(flow, flow.to.port == Ub ? nullptr : &wanted, operands, loaded);
    }
    Needs needs{{}, joined_ranges(std::move(loaded))};
    for (size_t port = 0; port < operands.size(); ++port)
        needs.operands[port] = operands[port].any() ? sets_.number_of(operands[port]) : kNoBytes;
    return needs;
}

ByteSet NeedsCache::unite(ByteSet one, ByteSet other) {
    const auto [entry, is_new] = unions_.try_emplace({one, other});
    if (is_new) entry->second = sets_.number_of(sets_[one] | sets_[other]);
    return entry->second;
}

}  // namespace davsim::model
