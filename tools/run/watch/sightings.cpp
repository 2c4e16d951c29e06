#include "tools/run/watch/sightings.h"

#include <fmt/format.h>

#include "model/observers/watch/listing.h"
#include "tools/data/codes.h"
#include "tools/data/files.h"
#include "tools/support/text.h"

namespace davsim::watch {
namespace {

namespace fs = std::filesystem;
using isa::Type;
using model::WrittenArray;
using Kind = WrittenArray::Kind;

constexpr uint64_t kPrintedElements = 256;

using support::counted;

// It holds bytes if the type is not known, or does not fit.
data::Tensor tensor_of(const WrittenArray& array, Type type) {
    if (array.kind == Kind::Predicate) {
        std::vector<std::byte> lanes = model::lanes_of_predicate(array.bytes, type);
        return {Type::U8, {lanes.size()}, std::move(lanes)};
    }
    const uint64_t row_bytes = array.bytes.size() / array.rows;
    if (type == Type::None || row_bytes % isa::bytes_of(type) != 0) type = Type::U8;
    const uint64_t columns = row_bytes * 8 / isa::bits_of(type);
    const bool is_flat = array.kind != Kind::Matrix && (array.rows == 1 || columns == 1);
    return {type, is_flat ? data::Shape{array.rows * columns} : data::Shape{array.rows, columns}, array.bytes};
}

std::string title_of(const WrittenArray& array, const data::Tensor& tensor, Type wanted) {
    if (array.kind == Kind::Predicate) {
        return fmt::format("predicate of {}: {} of {} lanes are on", array.origin,
                           std::ranges::count(tensor.bytes, std::byte{1}), tensor.bytes.size());
    }
    std::string text = array.kind == Kind::Vector ? "register of " + array.origin
                       : array.origin == "GM"     ? fmt::format("GM at byte {} of its allocation", array.address)
                                                  : fmt::format("{} at {:#x}", array.origin, array.address);
    text += fmt::format(": {}{}", data::name_of(tensor.type), data::text_of(tensor.shape));
    if (array.kind == Kind::Rows && array.rows > 1)
        text += fmt::format(", {} {} bytes apart", tensor.shape.size() == 1 ? "elements" : "rows", array.stride);
    if (array.kind == Kind::Scattered) text += ", scattered, and shown without the gaps";
    if (wanted == Type::None) return text + "; the type is not known, so state it, as in type=float32";
    return wanted == tensor.type ? text : text + "; these bytes are no whole number of " + data::name_of(wanted);
}

fs::path new_file(const Request& request, const model::Sighting& sighting, std::set<fs::path>& saved) {
    const std::string stem =
        fmt::format("{}_{}_{}_{}", fs::path(request.watch.file).stem().string(), request.watch.line,
                    model::CoreId::at(sighting.core).name(), sighting.occurrence);
    for (uint32_t copy = 1;; ++copy) {
        fs::path file = *request.folder / (copy == 1 ? stem + ".npy" : fmt::format("{}_{}.npy", stem, copy));
        if (saved.insert(fs::weakly_canonical(fs::absolute(file))).second) return file;
    }
}

std::string why_unseen(const Request& request, const model::WatchTally& tally) {
    if (tally.ran_elsewhere) return "ran, but not in the launch, block or core that was chosen";
    const std::set<uint32_t>& lines = tally.active_lines;
    if (lines.empty()) return "was not seen: no instruction that ran came from a file of that name";
    std::vector<uint32_t> nearest;
    const auto next = lines.upper_bound(request.watch.line);
    if (const auto own = lines.lower_bound(request.watch.line); own != lines.begin())
        nearest.push_back(*std::prev(own));
    if (next != lines.end()) nearest.push_back(*next);
    std::string reason = "never ran, or touches no tensor and no register";
    if (nearest.empty()) return reason;
    return fmt::format("{}; line{} {} did run", reason, nearest.size() == 1 ? "" : "s", fmt::join(nearest, " and "));
}

}  // namespace

std::string present(const Request& request, const model::Sighting& sighting, std::set<fs::path>& saved) {
    std::string text = fmt::format("davsim: {}, occurrence {} on {}, in block {} of launch {} ({})", request.place(),
                                   sighting.occurrence, model::CoreId::at(sighting.core).name(), sighting.block,
                                   sighting.launch, sighting.kernel);
    text += sighting.is_complete && !sighting.arrays.empty() ? fmt::format(", cycle {}\n", sighting.cycle) : "\n";
    for (const WrittenArray& array : sighting.arrays) {
        const Type type = request.type.value_or(array.type);
        const data::Tensor tensor = tensor_of(array, type);
        text += "  " + title_of(array, tensor, type) + '\n';
        const uint64_t all = data::elements_of(tensor.shape);
        const uint64_t printed = std::min(all, request.elements.value_or(request.folder ? 0 : kPrintedElements));
        text += model::list_elements(tensor.type, tensor.bytes, printed, tensor.shape.size() > 1 ? tensor.shape[1] : 0);
        if (request.folder) {
            const fs::path file = new_file(request, sighting, saved);
            data::write_tensor(file, tensor);
            text += fmt::format("    saved as {}\n", file.string());
        } else if (printed < all) {
            text += fmt::format("    and {} more, which elements=all prints\n", all - printed);
        }
    }
    if (sighting.temporaries > 0)
        text += fmt::format("  not shown: {} that it wrote and read again\n", counted(sighting.temporaries, "tensor"));
    if (!sighting.is_complete) return text + "  the launch failed before all of this line had taken effect\n";
    return sighting.arrays.empty() ? text + "  it wrote no tensor and no register\n" : text;
}

std::string describe(const Request& request, const model::WatchTally& tally, uint64_t shown) {
    if (tally.occurrences.empty())
        return fmt::format("davsim: note: {} {}\n", request.place(), why_unseen(request, tally));
    const auto [fewest, most] =
        std::ranges::minmax_element(tally.occurrences, {}, [](const auto& each) { return each.second; });
    const std::string times = fewest->second == most->second
                                  ? counted(most->second, "time")
                                  : fmt::format("{} to {} times", fewest->second, most->second);
    const std::string cores = tally.occurrences.size() == 1 ? model::CoreId::at(most->first).name()
                                                            : fmt::format("each of {} cores", tally.occurrences.size());
    if (shown > 0) return fmt::format("davsim: {} ran {} on {}\n", request.place(), times, cores);
    return fmt::format("davsim: note: {} ran {} on {}, and so has no occurrence {}{}\n", request.place(), times, cores,
                       request.watch.first, most->second >= request.watch.first ? " on the first of them" : "");
}

}  // namespace davsim::watch
