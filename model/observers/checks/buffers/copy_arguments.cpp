#include "model/observers/checks/buffers/copy_arguments.h"

#include <algorithm>

namespace davsim::model {
namespace {

// The manual's limit. The instruction takes more, and itself refuses bursts and paddings that are too long.
constexpr uint64_t kMostPaddedBursts = 4095;

// As a signed or as an unsigned number.
bool fits_in_bits(uint64_t value, uint64_t bits) {
    return value >> bits == 0 || static_cast<int64_t>(value) >> (bits - 1) == -1;
}

}  // namespace

void CopyArgumentCheck::on(const BufferNoted& event) {
    if (note_of(event) == isa::BufferNote::Copied) check_count(event);
    if (note_of(event) == isa::BufferNote::PaddedCopy) check_padded(event);
}

void CopyArgumentCheck::check_count(const BufferNoted& event) {
    const auto [from, to, count, bits] = fields_of<isa::CopiedNote>(event);
    const auto counts_blocks = [](isa::Space space) {
        return space == isa::Space::GM || space == isa::Space::UB || space == isa::Space::L1;
    };
    const uint64_t lost_bits = count * bits % (8 * isa::kBlockBytes);
    if (lost_bits == 0 || !counts_blocks(space_at(from)) || !counts_blocks(space_at(to))) return;
    report(event, "DataCopy count", Severity::Warning,
           fmt::format("DataCopy moves whole blocks of 32 bytes, so it drops the last {} of its {} elements; use "
                       "DataCopyPad, or round the count",
                       lost_bits / bits, count));
}

void CopyArgumentCheck::check_padded(const BufferNoted& event) {
    const auto note = fields_of<isa::PaddedCopyNote>(event);
    if (note.bursts == 0 || note.burst_bytes == 0) return;
    const uint64_t element_bytes = std::max<uint64_t>(note.element_bits / 8, 1);
    if (note.burst_bytes % element_bytes != 0) {
        report(event, "DataCopyPad length", Severity::Error,
               fmt::format("DataCopyPad's blockLen is {}, but it counts bytes, and must be a multiple of the {} in an "
                           "element",
                           note.burst_bytes, element_bytes));
    }
    if (note.bursts > kMostPaddedBursts) {
        report(event, "DataCopyPad bursts", Severity::Warning,
               fmt::format("DataCopyPad's blockCount is {}, and the manual allows at most {}", note.bursts,
                           kMostPaddedBursts));
    }
    if (note.pads == 0 || note.value == 0) return;
    if (element_bytes == 8) {
        report(event, "DataCopyPad value", Severity::Error,
               fmt::format("DataCopyPad's paddingValue is {:#x}, and must be 0 for elements of 64 bits", note.value));
    } else if (element_bytes < 8 && !fits_in_bits(note.value, 8 * element_bytes)) {
        report(event, "DataCopyPad value", Severity::Warning,
               fmt::format("DataCopyPad's paddingValue is {:#x}, which does not fit an element of {} bytes", note.value,
                           element_bytes));
    }
}

void CopyArgumentCheck::report(const BufferNoted& event, const char* rule, Severity severity,
                               const std::string& message) {
    findings_.add({rule, event.site}, 1, [&] {
        return Finding{
            FindingKind::IgnoredArgument, severity, message, 1, {finding_site({event.core, isa::Pipe::S}, event.site)}};
    });
}

}  // namespace davsim::model
