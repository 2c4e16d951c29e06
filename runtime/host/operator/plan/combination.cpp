#include "runtime/host/operator/plan/combination.h"

#include <algorithm>
#include <numeric>

#include "runtime/host/operator/names.h"
#include "runtime/host/operator/plan/refusal.h"

namespace davsim::op {
namespace {

template <typename Value>
std::vector<std::string> distinct_names(const std::vector<Value>& values, const std::vector<size_t>& combinations,
                                        std::string_view (*name_of)(Value)) {
    std::vector<std::string> names;
    for (const size_t combination : combinations) {
        const std::string_view name = name_of(values[combination]);
        if (std::ranges::count(names, name) == 0) names.emplace_back(name);
    }
    return names;
}

// Unless the definition is strict, ND stands for any plain format, and any of them for ND.
bool is_format_allowed(ge::Format given, ge::Format listed, bool is_strict) {
    if (given == listed || listed == ge::FORMAT_ALL) return true;
    return !is_strict && is_plain(given) && is_plain(listed) && (given == ge::FORMAT_ND || listed == ge::FORMAT_ND);
}

// Narrows the combinations down, one fact at a time.
class Sieve {
public:
    explicit Sieve(const Definition& definition) : definition_(definition), left_(definition.combinations) {
        std::iota(left_.begin(), left_.end(), 0);
        all_ = left_;
    }

    template <typename Value, typename Allows>
    void keep(const Port& port, const std::vector<Value>& values, Value given, std::string_view (*name_of)(Value),
              Allows allows) {
        const auto fits = [&](size_t combination) { return allows(given, values[combination]); };
        const std::string fact = fmt::format("{} as {}", port.spec.name, name_of(given));
        if (std::ranges::none_of(all_, fits)) {
            refuse("{} does not take {}; it takes {}", definition_.spec.type, fact,
                   listed(distinct_names(values, all_, name_of), "or"));
        }
        if (std::ranges::none_of(left_, fits)) {
            refuse("{} does not take {} together with {}; it then takes {}", definition_.spec.type, fact,
                   listed(facts_, "and"), listed(distinct_names(values, left_, name_of), "or"));
        }
        if (std::erase_if(left_, [&](size_t combination) { return !fits(combination); }) > 0) facts_.push_back(fact);
    }

    const std::vector<size_t>& left() const { return left_; }

private:
    const Definition& definition_;
    std::vector<size_t> all_;
    std::vector<size_t> left_;
    std::vector<std::string> facts_;  // those that ruled something out
};

// A tensor that states no format is most likely in ND, and least likely in fractals.
size_t format_distance(const std::vector<Argument*>& arguments, size_t combination) {
    size_t distance = 0;
    for (const Argument* argument : arguments) {
        const ge::Format listed = argument->port->formats[combination];
        for (const Operand& tensor : argument->tensors) {
            if (listed == tensor.format.value_or(ge::FORMAT_ND)) continue;
            distance += tensor.format || !is_plain(listed) ? arguments.size() : 1;
        }
    }
    return distance;
}

}  // namespace

std::vector<size_t> fitting_combinations(Call& call) {
    const std::vector<Argument*> arguments = call.arguments();
    const auto allows_format = [&](ge::Format given, ge::Format listed) {
        return is_format_allowed(given, listed, call.definition.spec.has_strict_formats);
    };
    Sieve sieve(call.definition);
    for (const Argument* argument : arguments) {
        const Port& port = *argument->port;
        for (const Operand& tensor : argument->tensors) {
            if (tensor.type) sieve.keep(port, port.types, *tensor.type, type_name, std::equal_to());
            if (tensor.format) sieve.keep(port, port.formats, *tensor.format, format_name, allows_format);
        }
    }
    std::vector<size_t> fitting = sieve.left();
    std::ranges::sort(fitting, {}, [&](size_t place) { return std::pair(format_distance(arguments, place), place); });
    return fitting;
}

std::vector<std::string> type_names_in(const Port& port, const std::vector<size_t>& combinations) {
    return distinct_names(port.types, combinations, type_name);
}

}  // namespace davsim::op
