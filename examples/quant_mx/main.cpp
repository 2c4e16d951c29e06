// The command line of QuantMX: reads or makes a tensor, quantizes it, checks the result, and writes it.
#include <algorithm>
#include <cstring>

#include "../support/options.h"
#include "../support/raw_files.h"
#include "../support/samples.h"
#include "../support/verdict.h"
#include "operator.h"

namespace {

using namespace example;
using namespace quant_mx;

constexpr uint32_t kMostBlocks = 1024;
constexpr uint32_t kDefaultTileRows = 16;
constexpr uint32_t kDefaultTileCols = 512;

constexpr const char* kPurpose =
    "Quantizes the last dimension of a tensor to MXFP8 or MXFP4, and checks every byte.\n"
    "\n"
    "The tensor has rank 1 to 4 and at most 67108864 elements. It is cut into views, and each view into tiles,\n"
    "which the blocks take in turn. Both have the tensor's rank and may end ragged. The last dimensions of --shape\n"
    "and --view are multiples of 64, and that of --tile is a multiple of 32. With --performance-mode 1, that of\n"
    "--view is also a multiple of 256 bytes and divides that of --shape.\n"
    "\n"
    "Files are raw, row-major and little-endian. e2m1 packs two elements to a byte, the first in the low half.";

struct Request {
    Operator op;
    uint32_t blocks = 8;
    std::string from = "bf16";
    std::string to = "e4m3";
    std::string mode = "ROUND_DOWN";
    std::string performance_mode = "1";
    std::string input;
    std::string output;
    std::string scale;
};

Extents default_tile(const Extents& view) {
    Extents tile(view.size(), 1);
    tile.back() = std::min(view.back(), kDefaultTileCols);
    if (tile.size() > 1) tile[tile.size() - 2] = std::min(view[tile.size() - 2], kDefaultTileRows);
    return tile;
}

void parse(Request& request, Options& options, int argc, char** argv) {
    Operator& op = request.op;
    op.shape = {4, 50, 1024};
    options.add_counts("shape", op.shape, kMostElements, "extents of the tensor");
    options.add_counts("view", op.view, kMostElements, "extents of a view; by default the whole tensor");
    options.add_counts("tile", op.tile, kMostElements, "extents of a tile; by default up to 16 rows by 512 columns");
    options.add_choice("from", request.from, {"fp32", "bf16", "fp16"}, "source type");
    options.add_choice("to", request.to, {"e4m3", "e2m1"}, "element type");
    options.add_choice("mode", request.mode, {"ROUND_DOWN", "ROUND_UP"}, "rounding of the shared scale");
    options.add_choice("performance-mode", request.performance_mode, {"0", "1"}, "pack rows in UB with no gaps");
    options.add_count("blocks", request.blocks, kMostBlocks, "blocks of the launch, each on a vector core");
    options.add_file("input", request.input, "the tensor; without it, the program makes its own");
    options.add_file("output", request.output, "where to write the elements, shaped like the tensor");
    options.add_file("scale", request.scale, "where to write the e8m0 scales, shaped [..., n / 64, 2]");
    options.parse(argc, argv);

    if (op.view.empty()) op.view = op.shape;
    if (op.tile.empty()) op.tile = default_tile(op.view);
    op.from = Source::Bf16;
    if (request.from == "fp32") op.from = Source::Fp32;
    if (request.from == "fp16") op.from = Source::Fp16;
    op.to = request.to == "e4m3" ? Element::E4m3 : Element::E2m1;
    op.rule = request.mode == "ROUND_DOWN" ? ScaleRule::Ocp : ScaleRule::Nv;
    op.performance_mode = request.performance_mode == "1";

    if (const auto rule = op.broken_rule()) options.refuse(*rule);
    if (same_file(request.output, request.scale)) options.refuse("--output and --scale must be different files");
    if (same_file(request.input, request.output) || same_file(request.input, request.scale)) {
        options.refuse("--output and --scale must not overwrite --input");
    }
}

std::vector<uint8_t> sample_tensor(const Operator& op) {
    std::vector<uint8_t> bytes(op.size() * op.source_bytes());
    const std::vector<float> values = samples(op.size(), kMxGroup, 14);
    for (size_t i = 0; i < values.size(); ++i) {
        const uint32_t code = op.source_format().encode(values[i]);
        std::memcpy(&bytes[i * op.source_bytes()], &code, op.source_bytes());
    }
    return bytes;
}

MxMatrix reference(const Operator& op, const std::vector<uint8_t>& bytes) {
    std::vector<float> values(op.size());
    for (size_t i = 0; i < values.size(); ++i) {
        uint32_t code = 0;
        std::memcpy(&code, &bytes[i * op.source_bytes()], op.source_bytes());
        values[i] = static_cast<float>(op.source_format().decode(code));
    }
    return mx_reference(values, op.shape.back(), op.element_format(), op.rule);
}

int quantize(const Request& request) {
    const Operator& op = request.op;
    const std::string shape = joined(op.shape, "x");
    require_writable(request.output);
    require_writable(request.scale);
    const std::vector<uint8_t> x =
        request.input.empty() ? sample_tensor(op)
                              : read_raw(request.input, op.size() * op.source_bytes(), shape + " of " + request.from);

    const MxMatrix result = run(op, x, request.blocks);
    write_raw({{request.output, &result.elements}, {request.scale, &result.scales}});

    const MxMatrix expected = reference(op, x);
    Verdict verdict;
    verdict.compare("scales", result.scales, expected.scales);
    verdict.compare("elements", result.elements, expected.elements);
    return verdict.report("quant_mx " + request.from + " to " + request.to + " (" + request.mode +
                          ", performance mode " + request.performance_mode + "), " + shape + " on " +
                          std::to_string(request.blocks) + (request.blocks == 1 ? " block" : " blocks"));
}

}  // namespace

int main(int argc, char** argv) {
    Options options("quant_mx", kPurpose);
    Request request{};
    parse(request, options, argc, argv);
    try {
        return quantize(request);
    } catch (const FileError& error) {
        options.refuse(error.what());
    }
}
