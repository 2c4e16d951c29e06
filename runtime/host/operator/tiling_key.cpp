// Packs the arguments of a kernel's template into a tiling key.
#include <cinttypes>
#include <optional>

#include "ascendc/host_api/tiling/template_argument.h"
#include "base/dlog_pub.h"

namespace davsim::op {
namespace {

// After the mode come a count of ranges and the ends of each, unless it is a plain list, and then single values.
std::optional<uint64_t> place_among(const std::vector<KeyNumber>& declared, uint64_t value) {
    const bool has_ranges = declared.size() > 1 && declared[0].value != ASCENDC_TPL_UI_LIST;
    size_t next = has_ranges ? 2 : 1;
    uint64_t place = 0;
    for (uint64_t ranges = has_ranges ? declared[1].value : 0; ranges > 0 && next + 1 < declared.size(); --ranges) {
        const uint64_t first = declared[next++].value;
        const uint64_t last = declared[next++].value;
        if (first <= value && value <= last) return place + value - first;
        place += last - first + 1;
    }
    for (; next < declared.size(); ++next, ++place) {
        if (declared[next].value == value) return place;
    }
    return std::nullopt;
}

}  // namespace

uint64_t pack_key(const std::vector<KeyField>& fields, std::initializer_list<KeyNumber> arguments) {
    uint64_t key = 0;
    uint32_t used_bits = 0;
    const KeyNumber* argument = arguments.begin();
    for (const KeyField& field : fields) {
        if (argument == arguments.end()) break;
        const uint64_t value = argument++->value;
        const std::optional<uint64_t> code = field.declared.empty() ? value : place_among(field.declared, value);
        if (!code || (field.bits < 64 && *code >> field.bits != 0)) {
            dlog_error(ASCENDCKERNEL, "the template argument %s is %" PRIu64 ", which %s", field.name, value,
                       code ? "does not fit its bits" : "is not among its declared values");
            return INVALID_TILING_KEY;
        }
        if (used_bits + field.bits > 64) {
            dlog_error(ASCENDCKERNEL, "the template arguments up to %s take more than a key's 64 bits", field.name);
            return INVALID_TILING_KEY;
        }
        if (field.bits > 0) key |= *code << used_bits;
        used_bits += field.bits;
    }
    return key;
}

}  // namespace davsim::op
