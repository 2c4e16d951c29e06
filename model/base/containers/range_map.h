// Values by address range, for state that mostly comes in long runs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace davsim::model {

// Ranges are half open. A byte that was never given a value has T{}, which is not stored.
template <typename T>
class RangeMap {
public:
    // Calls `visit(begin, end, value)` for each stored piece, cut to the range.
    template <typename Visit>
    void for_each(uint64_t begin, uint64_t end, Visit visit) const {
        for (auto piece = pieces_.upper_bound(begin); piece != pieces_.end() && piece->second.begin < end; ++piece) {
            visit(std::max(begin, piece->second.begin), std::min(end, piece->first), piece->second.value);
        }
    }

    bool any_in(uint64_t begin, uint64_t end) const {
        const auto piece = pieces_.upper_bound(begin);
        return piece != pieces_.end() && piece->second.begin < end;
    }

    // Calls `change(begin, end, value)` for each piece and each gap in the range.
    template <typename Change>
    void update(uint64_t begin, uint64_t end, Change change) {
        auto piece = pieces_.upper_bound(begin);
        for (uint64_t at = begin; at < end;) {
            if (piece == pieces_.end() || piece->second.begin > at) {
                const uint64_t stop = piece == pieces_.end() ? end : std::min(end, piece->second.begin);
                piece = pieces_.emplace_hint(piece, stop, Piece{at, {}});
            }
            if (piece->second.begin < at) split(piece, at);
            if (piece->first > end) piece = split(piece, end);
            change(at, piece->first, piece->second.value);
            at = piece->first;
            piece = piece->second.value == T{} ? pieces_.erase(piece) : std::next(join_with_previous(piece));
        }
        if (piece != pieces_.end()) join_with_previous(piece);
    }

    void assign(uint64_t begin, uint64_t end, const T& value) {
        update(begin, end, [&](uint64_t, uint64_t, T& old) { old = value; });
    }

    void erase(uint64_t begin, uint64_t end) {
        if (any_in(begin, end)) assign(begin, end, T{});
    }

    size_t size() const { return pieces_.size(); }

private:
    struct Piece {
        uint64_t begin;
        T value;
    };
    using Pieces = std::map<uint64_t, Piece>;  // by end

    // `piece` keeps the upper part. Gives the lower one.
    Pieces::iterator split(Pieces::iterator piece, uint64_t at) {
        const auto lower = pieces_.emplace_hint(piece, at, piece->second);
        piece->second.begin = at;
        return lower;
    }

    Pieces::iterator join_with_previous(Pieces::iterator piece) {
        if (piece == pieces_.begin()) return piece;
        const auto previous = std::prev(piece);
        if (previous->first == piece->second.begin && previous->second.value == piece->second.value) {
            piece->second.begin = previous->second.begin;
            pieces_.erase(previous);
        }
        return piece;
    }

    Pieces pieces_;
};

}  // namespace davsim::model
