// Reports an access that leaves the buffer, the tensor or the tile that it goes through.
#pragma once

#include <boost/container/small_vector.hpp>

#include "model/base/containers/fifo.h"
#include "model/base/events/thread_events.h"
#include "model/observers/checks/buffers/buffers.h"
#include "model/observers/checks/check.h"
#include "model/observers/checks/library_sites.h"

namespace davsim::model {

// An instruction knows only addresses. In a library call, it goes through the operand in which it starts. In the
// kernel's own code, which has bare pointers, it goes through the widest buffer, tensor or tile in which it starts.
class ExtentCheck final : public Observer, private StrayFinder {
public:
    explicit ExtentCheck(const CheckContext& context);

    using Observer::on;
    void on(const BlockStarted& event) override;
    void on(const BufferNoted& event) override;
    void on(const Issued& event) override;
    void on(const ScalarAccessed& event) override;
    void on(const WorkFinished& event) override;
    void on(const VectorAccessed& event) override;
    void on(const WarpRan& event) override;
    void on(const BarrierReleased& event) override { check_thread_lines(event.core, event.block); }
    void on(const ThreadsEnded& event) override;

private:
    struct Operand {
        uint32_t address;
        Extent extent;
        std::optional<Extent> buffer = {};  // that holds it, if it has an extent of its own

        // Copies move whole blocks.
        uint64_t limit() const {
            return (uint64_t{extent.end} + isa::kBlockBytes - 1) / isa::kBlockBytes * isa::kBlockBytes;
        }
    };

    // A tile whose valid shape is larger than itself. A call may take one as scratch space and never touch it.
    struct Overfull {
        Extent tile;
        isa::TileNote shape;
        const isa::Site* call;
    };

    // What a command may go through, as things stood when it was issued.
    struct Scope {
        boost::container::small_vector<Operand, 3> operands;
        Buffers::Layout layout = {};
        bool has_bare_pointers = false;
        std::vector<Overfull> overfull = {};

        std::optional<Operand> owner_of(isa::Space space, uint64_t address) const;
    };

    // What threads have touched from one line, since their last barrier.
    struct ThreadLine {
        const isa::Site* site;
        AccessKind kind;
        std::optional<Operand> owner;
        uint64_t begin, end_inside = 0, end_outside = 0;
        uint32_t thread = 0;  // that went furthest
    };

    struct CoreState {
        std::vector<ThreadLine> thread_lines;
        Buffers buffers;
        bool in_call = false;
        Scope call;
        std::array<Fifo<Scope>, kPipeNumbers> issued;
    };

    struct Access {
        PipeId pipe;
        const isa::Site* site;
        const char* verb;
        uint64_t address, end;
        bool is_vector_load = false;
        std::string_view thread = {};
    };

    void check_thread_lines(CoreId id, const ThreadBlock& block);
    Operand operand_of(CoreId core, const NotedTensor& tensor, bool is_tile);
    void check_valid_shapes(CoreId core, const Scope& scope, isa::Space space, uint64_t address);
    void check_element(const BufferNoted& event);
    std::vector<Stray> strays_of(CoreId core, const VectorAccesses& accesses) override;
    std::vector<Stray> check_runs(CoreId core, const Scope& scope, const VectorAccesses& accesses, bool writes);
    // An error of a vector load is only held. Then this gives the mark that follows its bytes, and otherwise 0.
    uint8_t report(const Access& access, const Operand& operand, const std::vector<Extent>& layout);

    Findings& findings_;
    bool knows_accesses_;
    std::vector<CoreState> cores_;
    LibrarySites library_;
};

}  // namespace davsim::model
