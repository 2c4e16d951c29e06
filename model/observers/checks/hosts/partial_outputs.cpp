#include "model/observers/checks/hosts/partial_outputs.h"

#include <fmt/core.h>

namespace davsim::model {
namespace {

// Unwritten bytes, and how many written ones lead up to them.
struct OutputGap {
    AddressRange range;
    uint64_t row;

    uint64_t pitch() const { return row + range.size(); }
    bool is_like(const OutputGap& other) const { return row == other.row && pitch() == other.pitch(); }
};

// A dropped tail starts where a whole block or tile ends. Padding starts where a store was cut to length on purpose.
bool is_padding(const OutputGap& gap, bool recurs) {
    constexpr uint64_t kScalarBytes = 8, kLineBytes = 64;
    if (gap.row == 0 || gap.range.end % isa::kBlockBytes != 0) return false;
    if (gap.range.size() < isa::kBlockBytes) return true;
    // Each core's result in a line of its own, or a single number.
    if (recurs ? gap.row <= isa::kBlockBytes : gap.row <= kScalarBytes && gap.pitch() <= kLineBytes) return true;
    return recurs && gap.range.begin % isa::kBlockBytes != 0;
}

}  // namespace

void PartialOutputs::allocated(const HostBuffer& buffer) {
    Output& output = outputs_[buffer.address] = {buffer, launches_};
    output.unwritten.add(buffer.address, buffer.address + buffer.bytes);
}

std::optional<Finding> PartialOutputs::follow(const std::shared_ptr<const StreamWork>& work) {
    const bool is_launch = work->kind == StreamWork::Kind::Launch;
    if (is_launch) {
        ++launches_;
        last_launch_ = work;
    }
    const bool stays_on_device =
        std::ranges::any_of(work->uses, [](const BufferUse& use) { return use.writes() && !use.buffer.pinned; });

    std::optional<Finding> finding;
    for (const BufferUse& use : work->uses) {
        const auto found = outputs_.find(use.buffer.address);
        if (found == outputs_.end()) continue;
        if (use.writes()) {
            write(found->second, work, use);
            if (found->second.unwritten.empty()) outputs_.erase(found);
        } else if (is_launch) {
            outputs_.erase(found);
        } else if (!stays_on_device) {
            finding = read_back(found->second, *work, use);
        }
    }
    return finding;
}

void PartialOutputs::write(Output& output, const std::shared_ptr<const StreamWork>& work, const BufferUse& use) {
    use.bytes.for_each([&](AddressRange run) { output.unwritten.erase(run.begin, run.end); });
    output.missing.reset();
    output.row_pitches.insert(use.row_pitches.begin(), use.row_pitches.end());
    if (work->kind != StreamWork::Kind::Launch) {
        output.copied_to = true;
        return;
    }
    output.writer = work;
    output.store = finding_site(use.pipe, use.site, "writes the rest");
}

AddressSet PartialOutputs::without_padding(const Output& output) {
    const auto gap_from = [&](uint64_t at) -> std::optional<OutputGap> {
        const auto range = output.unwritten.first_in(at, output.buffer.address + output.buffer.bytes);
        return range ? std::optional(OutputGap{*range, range->begin - at}) : std::nullopt;
    };
    AddressSet missing;
    std::optional<OutputGap> previous;
    for (auto next = gap_from(output.buffer.address); next;) {
        const OutputGap gap = *next;
        next = gap_from(gap.range.end);
        const bool recurs = (previous && gap.is_like(*previous)) || (next && gap.is_like(*next));
        previous = gap;
        const bool is_stepped_over = output.row_pitches.contains({gap.row, gap.pitch()});
        if (!is_stepped_over && !is_padding(gap, recurs)) missing.add(gap.range.begin, gap.range.end);
    }
    return missing;
}

std::optional<Finding> PartialOutputs::read_back(Output& output, const StreamWork& copy, const BufferUse& use) const {
    // It may be no output at all.
    if (!output.writer && (output.copied_to || launches_ == output.launches_before)) return std::nullopt;
    if (!output.missing) output.missing = without_padding(output);

    uint64_t read = 0, missed = 0;
    AddressRange first;
    use.bytes.for_each([&](AddressRange run) {
        read += run.size();
        output.missing->for_each(run.begin, run.end, [&](AddressRange gap) {
            // The copy's own length may be what was rounded up.
            if (gap.end == run.end && is_padding({gap, gap.begin - run.begin}, /*recurs=*/false)) return;
            if (missed == 0) first = gap;
            missed += gap.size();
        });
    });
    if (missed == 0) return std::nullopt;

    Finding finding{FindingKind::Uninitialized,
                    Severity::Warning,
                    fmt::format("{} reads back {} bytes, and nothing has written {} of them, starting with {}; look "
                                "for a tail or a block that the kernel skips, or clear the output first if that is "
                                "meant",
                                copy.name, read, missed, output.buffer.describe(first)),
                    1,
                    {}};
    add_sites(finding, copy, use);
    const StreamWork& launch = output.writer ? *output.writer : *last_launch_;
    finding.sites.push_back(host_site(launch.where(), "the launch of " + launch.name));
    if (output.writer) finding.sites.push_back(output.store);
    return finding;
}

}  // namespace davsim::model
