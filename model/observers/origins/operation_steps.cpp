// Follows bytes back through copies, products and Fixpipe.
#include "isa/operation/sources.h"
#include "model/observers/origins/walk.h"

namespace davsim::model::origins {
namespace {

class OperationStep final : isa::Sources {
public:
    OperationStep(Walk& walk, size_t index, const OperationEffect& call)
        : walk_(walk), index_(index), effect_(walk.history.effects()[index]), core_(effect_.pipe.core), call_(call) {}

    // Results are read before the effect is taken back, and operands after.
    void run() {
        call_.operation->find_sources(*this);
        std::string detail = moves_.empty() ? "" : describe(moves_);
        effect_.for_each_write([&](isa::Memory memory, uint64_t address, uint64_t bytes, const isa::Site*) {
            Wants& wants = walk_.wants_in(core_, memory);
            wants.for_each(address, address + bytes, [&](uint64_t first, uint64_t, const std::optional<Want>& want) {
                if (detail.empty()) detail = assignment({memory, first}, want->type) + ", a constant or padding";
            });
            wants.erase(address, address + bytes);
        });
        walk_.replay.take_back();
        if (detail.empty()) return;

        if (!results_.empty()) detail = describe(results_.front()) + and_more(results_.size());
        const Steps::Id step = walk_.steps.add(effect_, effect_.site, std::string(call_.mnemonic), std::move(detail));
        for (const Moved& move : moves_) want(move.from, move.bytes, {move.type, step, index_});
        bool found_origin = false;
        for (const Result& result : results_) {
            for (const isa::Term& term : result.terms) {
                for_each_run(term.elements, [&](uint64_t address, uint64_t bytes) {
                    want({term.elements.memory, address}, bytes, {term.type, step, index_});
                });
            }
            if (found_origin || result.value.is_finite()) continue;
            found_origin = walk_.steps.note_odd_result(step, describe(result), result.value, elements_of(result.terms));
        }
    }

private:
    struct Moved {
        isa::Place to, from;
        uint64_t bytes;
        isa::Type type;
    };

    struct Result {
        isa::Place to;
        Element value;
        std::vector<isa::Term> terms;
        std::string how;
    };

    bool wants(isa::Place to, uint64_t bytes) const override {
        return walk_.wants_in(core_, to.memory).any_in(to.address, to.address + bytes);
    }

    void moved(isa::Place to, isa::Place from, uint64_t bytes) override {
        const auto add = [&](uint64_t first, uint64_t end, const std::optional<Want>& want) {
            moves_.push_back({{to.memory, first}, from + (first - to.address), end - first, want->type});
        };
        walk_.wants_in(core_, to.memory).for_each(to.address, to.address + bytes, add);
    }

    void computed(isa::Place to, isa::Type type, std::span<const isa::Term> terms, std::string_view how) override {
        if (!wants(to, isa::bytes_of(type))) return;
        // Fixpipe calls both kinds of 8-bit integer signed.
        if (type == isa::Type::S8 && walk_.type_at(to, type) == isa::Type::U8) type = isa::Type::U8;
        results_.push_back({to, walk_.element_at(core_, to, type), {terms.begin(), terms.end()}, std::string(how)});
    }

    void want(isa::Place place, uint64_t bytes, const Want& want) {
        walk_.wants_in(core_, place.memory).assign(place.address, place.address + bytes, want);
    }

    // A cube core reaches two UBs.
    std::string name_of(isa::Place place, isa::Type type) const {
        const bool is_shared = core_.is_cube && place.memory.space == isa::Space::UB;
        return walk_.name_of(place, type) +
               (is_shared ? " of " + CoreId::vector(core_.cluster, place.memory.sub_block).name() : "");
    }

    std::string assignment(isa::Place to, isa::Type type) const {
        type = walk_.type_at(to, type);
        return fmt::format("{} = {}", name_of(to, type), walk_.element_at(core_, to, type).text());
    }

    std::string describe(std::span<const Moved> moves) const {
        const Moved& first = moves.front();
        const isa::Type type = walk_.type_at(first.from, first.type);
        uint64_t bytes = 0;
        for (const Moved& move : moves) bytes += move.bytes;
        return fmt::format("{}, from {}{}", assignment(first.to, type), name_of(first.from, type),
                           and_more(bytes / isa::bytes_of(type)));
    }

    std::vector<Element> elements_of(std::span<const isa::Term> terms, std::string_view role = {}) const {
        std::vector<Element> elements;
        for (const isa::Term& term : terms) {
            if (!role.empty() && term.role != role) continue;
            for_each_run(term.elements, [&](uint64_t address, uint64_t bytes) {
                const std::byte* first = walk_.replay.at(core_, term.elements.memory, address);
                for (uint64_t at = 0; at < bytes; at += isa::bytes_of(term.type))
                    elements.push_back(Element::at(term.type, first + at));
            });
        }
        return elements;
    }

    std::string describe(const Result& result) const {
        std::string text = fmt::format("{} = {}, from", name_of(result.to, result.value.type), result.value.text());
        std::string_view last_role;
        for (const isa::Term& term : result.terms) {
            if (term.role == last_role) continue;
            text += fmt::format("{} {} {}", last_role.empty() ? "" : ",", term.role,
                                text_of(elements_of(result.terms, term.role)));
            last_role = term.role;
        }
        return result.how.empty() ? text : text + "; " + result.how;
    }

    Walk& walk_;
    size_t index_;
    const Effect& effect_;
    CoreId core_;
    const OperationEffect& call_;
    std::vector<Moved> moves_;
    std::vector<Result> results_;
};

}  // namespace

void step_back(Walk& walk, size_t index, const OperationEffect& call) { OperationStep(walk, index, call).run(); }

}  // namespace davsim::model::origins
