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
    "Quantizes the last or second to last dimension of a tensor to MXFP8 or MXFP4, and checks every byte.\n"
    "\n"
    "The tensor has rank 1 to 4 and at most 268435456 elements. It is cut into views, and each view into tiles,\n"
    "which the blocks take in turn. Both have the tensor's rank and may end ragged.\n"
    "\n"
    "With --axis -1, the last dimensions of --shape and --view are multiples of 64, and that of --tile is a multiple\n"
    "of 32. With --performance-mode 1, that of --view is also a multiple of 256 bytes. With --axis -2, the second to\n"
    "last dimensions of all three are multiples of 64, and for e2m1 the last ones are even.\n"
    "\n"
    "Files are raw, row-major and little-endian. e2m1 packs two elements to a byte, the first in the low half.";

struct Request {
    Operator op;
    uint32_t blocks = 8;
    std::string from = "bf16";
    std::string to = "e4m3";
    std::string mode = "ROUND_DOWN";
    std::string axis = "-1";
    std::string performance_mode = "1";
    std::string input;
    std::string output;
    std::string scale;
};

Extents default_tile(const Operator& op) {
    const Extents& view = op.view;
    const uint32_t rows = op.by_columns ? kMxPair : kDefaultTileRows;
    Extents tile(view.size(), 1);
    tile.back() = std::min(view.back(), kDefaultTileCols);
    if (tile.size() > 1) tile[tile.size() - 2] = std::min(view[tile.size() - 2], rows);
    return tile;
}

void parse(Request& request, Options& options, int argc, char** argv) {
    Operator& op = request.op;
    op.shape = {4, 50, 1024};
    options.add_counts("shape", op.shape, kMostElements, "extents of the tensor");
    options.add_counts("view", op.view, kMostElements, "extents of a view; by default the whole tensor");
    options.add_counts("tile", op.tile, kMostElements,
                       "extents of a tile; by default up to 16 x 512, or 64 x 512 for axis -2");
    options.add_choice("from", request.from, {"fp32", "bf16", "fp16"}, "source type");
    options.add_choice("to", request.to, {"e4m3", "e2m1"}, "element type");
    options.add_choice("mode", request.mode, {"ROUND_DOWN", "ROUND_UP"}, "rounding of the shared scale");
    options.add_choice("axis", request.axis, {"-1", "-2"}, "dimension along which 32 elements share a scale");
    options.add_choice("performance-mode", request.performance_mode, {"0", "1"}, "pack rows in UB with no gaps");
    options.add_count("blocks", request.blocks, kMostBlocks, "blocks of the launch, each on a vector core");
    options.add_file("input", request.input, "the tensor; without it, the program makes its own");
    options.add_file("output", request.output, "where to write the elements, shaped like the tensor");
    options.add_file("scale", request.scale, "where to write the e8m0 scales: [..., n / 64, 2] or [..., m / 64, n, 2]");
    options.parse(argc, argv);

    op.by_columns = request.axis == "-2";
    if (op.view.empty()) op.view = op.shape;
    if (op.tile.empty()) op.tile = default_tile(op);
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

// A slab at a time, so that a large tensor needs no copy in floats.
MxMatrix reference(const Operator& op, const std::vector<uint8_t>& bytes) {
    const size_t cols = op.shape.back();
    const auto quantize_slab = op.by_columns ? mx_column_reference : mx_reference;
    std::vector<float> slab(op.by_columns ? kMxPair * cols : cols);
    MxMatrix whole;
    for (const uint8_t* next = bytes.data(); next != bytes.data() + bytes.size();) {
        for (float& value : slab) {
            uint32_t code = 0;
            std::memcpy(&code, next, op.source_bytes());
            next += op.source_bytes();
            value = static_cast<float>(op.source_format().decode(code));
        }
        const MxMatrix part = quantize_slab(slab, cols, op.element_format(), op.rule);
        whole.elements.insert(whole.elements.end(), part.elements.begin(), part.elements.end());
        whole.scales.insert(whole.scales.end(), part.scales.begin(), part.scales.end());
    }
    return whole;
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
    const std::string layout = op.by_columns ? "axis -2" : "performance mode " + request.performance_mode;
    return verdict.report("quant_mx " + request.from + " to " + request.to + " (" + request.mode + ", " + layout +
                          "), " + shape + " on " + std::to_string(request.blocks) +
                          (request.blocks == 1 ? " block" : " blocks"));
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
