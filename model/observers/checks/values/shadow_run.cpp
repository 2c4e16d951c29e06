#include "model/observers/checks/values/shadow_run.h"

#include <dlfcn.h>

#include <boost/align/aligned_allocator.hpp>

#include "isa/base/special_registers.h"

namespace davsim::model {
namespace {

using isa::ShadowCall;
using isa::ValueUse;

constexpr size_t kFrameAlignment = 512;

struct ShadowStopped {};

class ShadowRun {
public:
    ShadowRun(Shadow& shadow, const GlobalMemory& gm, const std::function<void(const BadUse&)>& report)
        : shadow_(shadow), gm_(gm), report_(report), frame_(2 * shadow.frame_bytes) {}

    void run(uint64_t rounds) {
        const isa::ShadowService service = [](const isa::Site* site, void* run, ShadowCall call, uint64_t a, uint64_t b,
                                              uint64_t c, uint64_t d) {
            return static_cast<ShadowRun*>(run)->serve(site, call, a, b, c, d);
        };
        try {
            shadow_.program(this, service, frame_.data(), rounds);
        } catch (const ShadowStopped&) {
            return;
        }
    }

private:
    uint64_t serve(const isa::Site* site, ShadowCall call, uint64_t a, uint64_t b, uint64_t c, uint64_t d) {
        switch (call) {
            case ShadowCall::Stop: throw ShadowStopped();
            case ShadowCall::Word: return next_word();
            case ShadowCall::Move: move(site, a, b, c, d); break;
            case ShadowCall::Fill: fill(site, a, static_cast<int>(b), c, static_cast<isa::Tag>(d)); break;
            case ShadowCall::Declare: return origins_.declare({site});
            case ShadowCall::Wrap:
                return origins_.wrap(
                    {site, static_cast<isa::Arithmetic>(a), static_cast<uint32_t>(b), static_cast<int64_t>(c)}, d);
            case ShadowCall::Use: use(site, static_cast<ValueUse>(a), b); break;
        }
        return 0;
    }

    uint64_t next_word() {
        uint64_t word = 0;
        if (!shadow_.inputs.take(BlockInputs::kNoAddress, std::as_writable_bytes(std::span(&word, 1))))
            throw ShadowStopped();
        return word;
    }

    // Null unless the bytes are the shadow's own.
    std::byte* variable_at(uint64_t address, uint64_t bytes) {
        const uint64_t offset = address - reinterpret_cast<uint64_t>(frame_.data());
        return offset < shadow_.frame_bytes && bytes <= shadow_.frame_bytes - offset ? &frame_[offset] : nullptr;
    }
    std::byte* tags_of(std::byte* variable) const { return variable + shadow_.frame_bytes; }

    void move(const isa::Site* site, uint64_t to, uint64_t from, uint64_t bytes, uint64_t options) {
        std::byte* target = variable_at(to, bytes);
        std::byte* source = variable_at(from, bytes);
        if (target != nullptr && source != nullptr) {
            std::memmove(target, source, bytes);
            std::memmove(tags_of(target), tags_of(source), bytes);
        } else if (target != nullptr) {
            read(from, {target, bytes}, (options & isa::kMoveIsNoted) != 0);
            std::memset(tags_of(target), 0, bytes);
        } else if (source != nullptr && (options & isa::kMoveMustBeSet) != 0) {
            // The rest of a struct may be padding.
            store(site, static_cast<isa::Tag>(*tags_of(source)));
        }
    }

    // The kernel's optimiser may merge or move a read through a pointer with no qualifier, so those are not noted.
    // They lead to constants, or to tiling data in GM, and both stay as they are.
    void read(uint64_t address, std::span<std::byte> bytes, bool noted) {
        if (shadow_.inputs.take(address, bytes)) return;
        if (noted) throw ShadowStopped();
        address = isa::without_hint(address);
        const GlobalMemory::Allocation* holder = gm_.find(address);
        Dl_info image;
        if (holder != nullptr ? !holder->holds(address, bytes.size())
                              : dladdr(reinterpret_cast<void*>(address), &image) == 0)
            throw ShadowStopped();
        const void* source = holder != nullptr ? gm_.at(address) : reinterpret_cast<const void*>(address);
        std::memcpy(bytes.data(), source, bytes.size());
    }

    void fill(const isa::Site* site, uint64_t to, int byte, uint64_t bytes, isa::Tag tag) {
        std::byte* target = variable_at(to, bytes);
        if (target == nullptr) return store(site, tag);
        std::memset(target, byte, bytes);
        std::memset(tags_of(target), tag, bytes);
    }

    void store(const isa::Site* site, isa::Tag tag) {
        if (isa::grade_of(tag) == isa::Grade::Unset) use(site, ValueUse::Stored, tag);
    }

    void use(const isa::Site* site, ValueUse how, isa::Tag tag) {
        if (tag == isa::kScrambled) return;
        report_({site, how, tag, origins_});
        // The kernel may have gone the other way.
        if (how == ValueUse::Branch) throw ShadowStopped();
    }

    Shadow& shadow_;
    const GlobalMemory& gm_;
    const std::function<void(const BadUse&)>& report_;
    std::vector<std::byte, boost::alignment::aligned_allocator<std::byte, kFrameAlignment>> frame_;
    Origins origins_;
};

}  // namespace

void run_shadow(Shadow& shadow, const GlobalMemory& gm, uint64_t rounds,
                const std::function<void(const BadUse&)>& report) {
    ShadowRun(shadow, gm, report).run(rounds);
}

}  // namespace davsim::model
