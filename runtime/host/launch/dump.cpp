#include "runtime/host/launch/dump.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <bit>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

#include "davsim/calls.h"
#include "isa/formats/convert.h"
#include "isa/formats/types.h"

namespace davsim::host {
namespace {

// In the order of isa::Type.
constexpr auto kDumpedTypes = std::to_array<std::string_view>(
    {"float64", "uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64", "float16", "bfloat16",
     "float32", "float8_e4m3fn", "float8_e5m2", "float8_e8m0", "hifloat8", "float4_e2m1", "float4_e1m2", "int4"});

// The Fixpipe buffer keeps only these bits of a quantization parameter.
constexpr uint64_t kKeptParameterBits = 0x00007FE0FFFFE0FF;

// A shape with more elements than this beyond the data is taken for a mistake.
constexpr uint64_t kMostBlanks = 1 << 20;

isa::Type dumped_type(const Dump& dump) {
    return dump.type == isa::kDumpedBool ? isa::Type::U8 : static_cast<isa::Type>(dump.type);
}

uint32_t dumped_bits(isa::Type type) { return type == isa::Type::None ? 64 : isa::bits_of(type); }
uint64_t dumped_bytes(const Dump& dump) { return (uint64_t{dump.count} * dumped_bits(dumped_type(dump)) + 7) / 8; }

std::string_view dumped_position(isa::Space memory) {
    if (memory == isa::Space::BiasTable) return "BIAS";
    return memory == isa::Space::FixpipeBuffer ? "FIXBUF" : model::name_of(memory);
}

std::string dumped_element(isa::Type type, std::span<const std::byte> bytes, uint64_t index) {
    const uint32_t bits = dumped_bits(type), spare = 64 - bits;
    uint64_t word = 0;
    std::memcpy(&word, &bytes[index * bits / 8], (bits + 7) / 8);
    word = word >> (index * bits % 8) << spare;
    if (type == isa::Type::None) return fmt::format("{:f}", std::bit_cast<double>(word));
    if (isa::is_float(type)) return fmt::format("{:f}", isa::decode(type, static_cast<uint32_t>(word >> spare)));
    const bool is_signed = isa::is_signed_integer(type) || type == isa::Type::S4;
    return is_signed ? fmt::to_string(static_cast<int64_t>(word) >> spare) : fmt::to_string(word >> spare);
}

// The elements from `next` on, with a line for each row.
std::string nested(std::span<const uint32_t> shape, std::span<const std::string> elements, uint64_t& next) {
    if (shape.empty()) return next < elements.size() ? elements[next++] : "-";
    std::vector<std::string> parts(shape.front());
    for (std::string& part : parts) part = nested(shape.subspan(1), elements, next);
    return fmt::format("[{}]", fmt::join(parts, shape.size() > 1 ? ",\n" : ","));
}

std::string laid_out(std::span<const uint32_t> shape, std::span<const std::string> elements) {
    const auto in_one_row = [&] { return fmt::format("[{}]", fmt::join(elements, ", ")); };
    if (shape.empty()) return in_one_row();
    const uint64_t too_many = elements.size() + kMostBlanks;
    uint64_t size = 1, next = 0;
    for (const uint32_t extent : shape) size = std::min(size * extent, too_many);
    if (size == elements.size()) return nested(shape, elements, next);
    return fmt::format("shape is [{}], dumpSize is {}, {}.\n{}", fmt::join(shape, ", "), elements.size(),
                       size < elements.size() ? "dumpSize is greater than shapeSize" : "data is not enough",
                       size == 0 || size == too_many ? in_one_row() : nested(shape, elements, next));
}

void print_dump(std::string_view position, uint64_t address, std::span<const std::byte> bytes, const Dump& dump) {
    std::vector<std::string> elements(dump.count);
    for (uint64_t index = 0; index < dump.count; ++index)
        elements[index] = dumped_element(dumped_type(dump), bytes, index);
    std::puts(fmt::format("DumpTensor: desc={}, addr={:x}, data_type={}, position={}, dump_size={}\n{}", dump.label,
                          address, dump.type == isa::kDumpedBool ? "bool" : kDumpedTypes.at(dump.type), position,
                          dump.count, laid_out(dump.shape, elements))
                  .c_str());
}

}  // namespace

std::string heading_of(model::Processor& processor) {
    using enum isa::SpecialRegister;
    const isa::SpecialRegisters& registers = processor.registers();
    return fmt::format("[{} Block {}/{}] ", processor.issue_stage().core().is_cube ? "AIC" : "AIV",
                       registers[BlockIndex] * registers[SubBlockCount] + registers[SubBlockIndex],
                       registers[BlockCount] * registers[SubBlockCount]);
}

void dump_memory(model::Processor& processor, isa::Space memory, uint64_t address, const Dump& dump) {
    processor.settle();
    const std::span<const std::byte> bytes = processor.inspect(memory, address, dumped_bytes(dump));
    if (memory != isa::Space::FixpipeBuffer) return print_dump(dumped_position(memory), address, bytes, dump);
    std::vector kept(bytes.begin(), bytes.end());
    for (size_t at = 0; at < kept.size(); ++at)
        kept[at] &= static_cast<std::byte>(kKeptParameterBits >> 8 * ((address + at) % sizeof(uint64_t)));
    print_dump(dumped_position(memory), address, kept, dump);
}

void dump_register(model::Processor& processor, isa::Value handle, const Dump& dump) {
    if (dumped_bytes(dump) > isa::kRegisterBytes) {
        throw isa::Fault(isa::FaultKind::OutOfBounds, fmt::format("the dump reads {} bytes of a register, which has {}",
                                                                  dumped_bytes(dump), isa::kRegisterBytes));
    }
    print_dump("REG", 0, processor.inspect_register(handle).bytes, dump);
}

}  // namespace davsim::host
