// Instructions of V that work on UB itself, outside vector functions: sorts, merges and transposes.
#pragma once

#include <davsim/intrinsics/copy.h>

template <typename T>
DAVSIM_INTRINSIC void vbitsort(__ubuf__ T* to, const __ubuf__ void* scores, const __ubuf__ void* indices,
                               uint8_t repeats) {
    davsim::issue(davsim::isa::ScalarOp::SortGroups, davsim::isa::SortOperands{.to = (uint64_t)to,
                                                                               .scores = (uint64_t)scores,
                                                                               .indices = (uint64_t)indices,
                                                                               .repeats = repeats,
                                                                               .type = (uint64_t)davsim::type_of<T>()});
}

// The top byte of `config` holds the repeats.
template <typename T>
DAVSIM_INTRINSIC void vbs(__ubuf__ T* to, const __ubuf__ void* scores, const __ubuf__ void* indices, uint64_t config) {
    vbitsort(to, scores, indices, config >> 56);
}

// `config` holds the repeats in bits 7:0, a bit for each list in use in 11:8, and in bit 12 whether to stop when a list
// runs out. The array need only hold the lists in use.
template <typename T>
DAVSIM_INTRINSIC void vmrgsort4(__ubuf__ T* to, __ubuf__ T* const* lists, uint64_t lengths, uint64_t config) {
    const uint64_t in_use = davsim::bit_field(config, 8, 4);
    davsim::issue(davsim::isa::ScalarOp::MergeLists,
                  davsim::isa::MergeOperands{
                      .to = (uint64_t)to,
                      .lists = {(uint64_t)lists[0], (uint64_t)lists[1], (uint64_t)lists[(in_use & 4) != 0 ? 2 : 0],
                                (uint64_t)lists[(in_use & 8) != 0 ? 3 : 0]},
                      .lengths = lengths,
                      .repeats = davsim::bit_field(config, 0, 8),
                      .in_use = in_use,
                      .stops_early = davsim::bit_field(config, 12, 1),
                      .type = (uint64_t)davsim::type_of<T>()});
}

template <typename T>
DAVSIM_INTRINSIC void vmrgsort4(__ubuf__ T* to, __ubuf__ T* const* lists, uint8_t repeats, uint16_t length0,
                                uint16_t length1, uint16_t length2, uint16_t length3, bool stop_early, uint8_t in_use) {
    vmrgsort4(to, lists, length0 | uint64_t{length1} << 16 | uint64_t{length2} << 32 | uint64_t{length3} << 48,
              repeats | (in_use & 15) << 8 | static_cast<int>(stop_early) << 12);
}

// How many records the last merge took from each list, at 16 bits each.
DAVSIM_INTRINSIC int64_t get_vms4_sr() { return davsim::read(davsim::Special::MergeStatus); }

DAVSIM_INTRINSIC void vtranspose(__ubuf__ void* to, const __ubuf__ void* from) {
    davsim::issue(davsim::isa::ScalarOp::TransposeSquare,
                  davsim::isa::SquareTransposeOperands{.to = (uint64_t)to, .from = (uint64_t)from});
}

enum ub_addr8_t : int { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };

template <typename Address>
DAVSIM_INTRINSIC void set_va_reg_sb(ub_addr8_t name, const Address* blocks) {
    davsim::issue(
        davsim::isa::ScalarOp::SetAddresses,
        davsim::isa::SetAddressesOperands{
            .name = (uint64_t)name,
            .addresses = {(uint64_t)blocks[0], (uint64_t)blocks[1], (uint64_t)blocks[2], (uint64_t)blocks[3],
                          (uint64_t)blocks[4], (uint64_t)blocks[5], (uint64_t)blocks[6], (uint64_t)blocks[7]}});
}

DAVSIM_INTRINSIC void ldva(ub_addr8_t name, uint64_t address, bool upper_half) {
    davsim::issue(davsim::isa::ScalarOp::LoadAddresses,
                  davsim::isa::LoadAddressesOperands{.name = (uint64_t)name, .ub = address, .upper_half = upper_half});
}

// `to` and `from` are each the first of two address registers. Strides are in blocks.
DAVSIM_INTRINSIC void scatter_vnchwconv_b8(ub_addr8_t to, ub_addr8_t from, uint8_t repeats, uint16_t to_stride,
                                           uint16_t from_stride, bool to_upper_half, bool from_upper_half) {
    davsim::issue(davsim::isa::ScalarOp::TransposeBlocks,
                  davsim::isa::BlockTransposeOperands{.to = (uint64_t)to,
                                                      .from = (uint64_t)from,
                                                      .repeats = repeats,
                                                      .to_stride = to_stride,
                                                      .from_stride = from_stride,
                                                      .element_bytes = 1,
                                                      .to_upper_half = to_upper_half,
                                                      .from_upper_half = from_upper_half});
}

DAVSIM_INTRINSIC void scatter_vnchwconv_b16(ub_addr8_t to, ub_addr8_t from, uint8_t repeats, uint16_t to_stride,
                                            uint16_t from_stride) {
    davsim::issue(davsim::isa::ScalarOp::TransposeBlocks,
                  davsim::isa::BlockTransposeOperands{.to = (uint64_t)to,
                                                      .from = (uint64_t)from,
                                                      .repeats = repeats,
                                                      .to_stride = to_stride,
                                                      .from_stride = from_stride,
                                                      .element_bytes = 2,
                                                      .to_upper_half = false,
                                                      .from_upper_half = false});
}

DAVSIM_INTRINSIC void scatter_vnchwconv_b32(ub_addr8_t to, ub_addr8_t from, uint8_t repeats, uint16_t to_stride,
                                            uint16_t from_stride) {
    davsim::issue(davsim::isa::ScalarOp::TransposeBlocks,
                  davsim::isa::BlockTransposeOperands{.to = (uint64_t)to,
                                                      .from = (uint64_t)from,
                                                      .repeats = repeats,
                                                      .to_stride = to_stride,
                                                      .from_stride = from_stride,
                                                      .element_bytes = 4,
                                                      .to_upper_half = false,
                                                      .from_upper_half = false});
}
