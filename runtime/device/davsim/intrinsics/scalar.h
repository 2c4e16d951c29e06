// Intrinsics of the scalar unit: special registers and bit arithmetic.
#pragma once

#include <davsim/intrinsics/issue.h>
#include <stdlib.h>

// Kernels use this and abs() without a header. <math.h> would add much to every compilation.
extern "C" double sqrt(double) noexcept;

namespace davsim {

DAVSIM_INTRINSIC void write_ctrl_field(int first, int width, uint64_t field) {
    const uint64_t mask = ((uint64_t{1} << width) - 1) << first;
    write(Special::Ctrl, (read(Special::Ctrl) & ~mask) | field << first);
}

}  // namespace davsim

// Libraries declare a get_block_idx() of their own with another result type; enable_if makes this one a better
// overload.
DAVSIM_INTRINSIC int64_t get_block_idx() __attribute__((enable_if(true, ""))) {
    return davsim::read(davsim::Special::BlockIndex);
}
DAVSIM_INTRINSIC int64_t get_block_num() { return davsim::read(davsim::Special::BlockCount); }
DAVSIM_INTRINSIC int64_t get_subblockid() { return davsim::read(davsim::Special::SubBlockIndex); }
DAVSIM_INTRINSIC int64_t get_subblockdim() { return davsim::read(davsim::Special::SubBlockCount); }
DAVSIM_INTRINSIC int64_t get_coreid() { return davsim::read(davsim::Special::CoreId); }
DAVSIM_INTRINSIC int64_t get_sys_cnt() { return davsim::read(davsim::Special::SystemCounter); }
// The counter starts with the launch.
DAVSIM_INTRINSIC int64_t __get_entry_sys_cnt() { return 0; }
DAVSIM_INTRINSIC int64_t get_ctrl() { return davsim::read(davsim::Special::Ctrl); }
DAVSIM_INTRINSIC void set_ctrl(uint64_t bits) { davsim::write(davsim::Special::Ctrl, bits); }
DAVSIM_INTRINSIC void set_st_atomic_cfg(uint64_t bits) { davsim::write(davsim::Special::StoreAtomicConfig, bits); }
DAVSIM_INTRINSIC int64_t get_st_atomic_cfg() { return davsim::read(davsim::Special::StoreAtomicConfig); }
DAVSIM_INTRINSIC void set_ffts_base_addr(uint64_t address) { davsim::write(davsim::Special::FftsBase, address); }
DAVSIM_INTRINSIC int64_t get_ffts_base_addr() { return davsim::read(davsim::Special::FftsBase); }
DAVSIM_INTRINSIC int64_t get_shmem_sz() { return davsim::read(davsim::Special::UbBytes); }
// Bits 43:32 hold the core's version, in hexadecimal digits.
DAVSIM_INTRINSIC int64_t get_arch_ver() { return int64_t{0x310} << 32; }
// Kernels run as code of the host, and have no addresses on the device.
DAVSIM_INTRINSIC int64_t get_pc() { return 0; }
DAVSIM_INTRINSIC int64_t get_stack_phy_base() { return 0; }
DAVSIM_INTRINSIC int64_t get_sys_va_base() { return 0; }
// No unit translates addresses here, so none has a version.
DAVSIM_INTRINSIC int64_t get_smmu_tag_ver() { return 0; }

// Tells the vendor's optimiser how far a buffer reaches, and gives its address back.
template <typename Address>
DAVSIM_INTRINSIC constexpr Address set_ub_addr_upper_bound(Address address, uint64_t /*bytes*/) {
    return address;
}

DAVSIM_INTRINSIC void set_atomic_none() { davsim::write_ctrl_field(6, 3, 0); }
DAVSIM_INTRINSIC void set_mask_norm() { davsim::write_ctrl_field(56, 1, 0); }
DAVSIM_INTRINSIC void set_mask_count() { davsim::write_ctrl_field(56, 1, 1); }

DAVSIM_INTRINSIC void set_vector_mask(uint64_t high, uint64_t low) {
    davsim::write(davsim::Special::VectorMaskHigh, high);
    davsim::write(davsim::Special::VectorMaskLow, low);
}

namespace davsim {

// The built-in variables. They are not macros, because kernels often declare variables of the same names.
template <Special Name>
struct BuiltInVariable {
    DAVSIM_INTRINSIC operator int64_t() const { return read(Name); }
};

// The source rewriter calls these in place of the device assembly that it knows.
DAVSIM_INTRINSIC void asm_move_mask_low(uint64_t bits) { write(Special::VectorMaskLow, bits); }
DAVSIM_INTRINSIC void asm_move_mask_high(uint64_t bits) { write(Special::VectorMaskHigh, bits); }
template <typename T>
DAVSIM_INTRINSIC void asm_read_counter(T& ticks) {
    ticks = static_cast<T>(get_sys_cnt());
}
template <typename T>
DAVSIM_INTRINSIC void asm_read_pc(T& address) {
    address = static_cast<T>(get_pc());
}

// Like every global, it is each core's own.
inline __gm__ uint8_t* system_workspace = nullptr;

}  // namespace davsim

DAVSIM_INTRINSIC __gm__ uint8_t* __get_kfc_workspace_addr() { return davsim::system_workspace; }
DAVSIM_INTRINSIC void __set_kfc_workspace_addr(__gm__ uint8_t* address) { davsim::system_workspace = address; }

inline constexpr davsim::BuiltInVariable<davsim::Special::BlockIndex> block_idx;
inline constexpr davsim::BuiltInVariable<davsim::Special::BlockCount> block_num;

enum atomic_type_t : int { ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16 };
enum atomic_op_t : int { ATOMIC_SUM };

DAVSIM_INTRINSIC void set_st_atomic_cfg(atomic_type_t type, atomic_op_t op) {
    set_st_atomic_cfg(static_cast<uint64_t>(op) << 3 | type);
}

// Marks for the vendor's profiler. A profile here always covers the whole launch, and gives each instruction's line.
namespace bisheng::cce {
DAVSIM_INTRINSIC void metrics_prof_start() {}
DAVSIM_INTRINSIC void metrics_prof_stop() {}
template <auto... Options, typename... Operands>
DAVSIM_INTRINSIC void mark_stamp(Operands...) {}
}  // namespace bisheng::cce

DAVSIM_INTRINSIC void trap() { davsim::issue(davsim::isa::ScalarOp::Trap); }

DAVSIM_INTRINSIC constexpr uint64_t get_imm(uint64_t value) { return value; }
DAVSIM_INTRINSIC constexpr uint64_t sbitset0(uint64_t bits, int64_t index) { return bits & ~(uint64_t{1} << index); }
DAVSIM_INTRINSIC constexpr uint64_t sbitset1(uint64_t bits, int64_t index) { return bits | uint64_t{1} << index; }

DAVSIM_INTRINSIC constexpr int64_t bcnt1(uint64_t bits) { return __builtin_popcountll(bits); }
DAVSIM_INTRINSIC constexpr int64_t bcnt0(uint64_t bits) { return bcnt1(~bits); }
DAVSIM_INTRINSIC constexpr int64_t clz(uint64_t bits) { return bits == 0 ? 64 : __builtin_clzll(bits); }

// How many bits after the sign bit equal it, or -1 if all do.
DAVSIM_INTRINSIC constexpr int64_t sflbits(int64_t value) {
    return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

// The lowest set or clear bit, or -1.
DAVSIM_INTRINSIC constexpr int64_t sff1(uint64_t bits) { return bits == 0 ? -1 : __builtin_ctzll(bits); }
DAVSIM_INTRINSIC constexpr int64_t sff0(uint64_t bits) { return sff1(~bits); }

DAVSIM_INTRINSIC constexpr uint32_t get_repeat_ceiling(uint32_t count, uint32_t per_repeat) {
    return count / per_repeat + (count % per_repeat != 0 ? 1 : 0);
}

// The empty pack makes these give way to a library's own templates, which would otherwise be ambiguous.
template <typename A, typename B, typename... None,
          typename = std::enable_if_t<std::is_arithmetic_v<A> && std::is_arithmetic_v<B> && sizeof...(None) == 0>>
DAVSIM_INTRINSIC constexpr std::common_type_t<A, B> min(A a, B b, None...) {
    using Common = std::common_type_t<A, B>;
    return static_cast<Common>(b) < static_cast<Common>(a) ? b : a;
}

template <typename A, typename B, typename... None,
          typename = std::enable_if_t<std::is_arithmetic_v<A> && std::is_arithmetic_v<B> && sizeof...(None) == 0>>
DAVSIM_INTRINSIC constexpr std::common_type_t<A, B> max(A a, B b, None...) {
    using Common = std::common_type_t<A, B>;
    return static_cast<Common>(a) < static_cast<Common>(b) ? b : a;
}
