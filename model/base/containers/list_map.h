// A short list of small values for each address, for state that may come in long runs or differ from one element to
// the next. Either way an access takes constant time, and the memory is about one list for each run or element.
#pragma once

#include <boost/container/small_vector.hpp>

#include "model/base/containers/list_page.h"
#include "model/base/containers/sparse_array.h"

namespace davsim::model {

// Ranges are half open. Every list starts empty, and none may hold T{}. A *run* is all the neighbouring addresses of a
// range that have equal lists, however they are stored.
template <typename T>
class ListMap {
    using Page = ListPage<T>;

public:
    using List = Page::List;
    using Buffer = boost::container::small_vector<T, 4>;

    static List list_of(const Buffer& buffer) { return {buffer.data(), buffer.size()}; }

    // Valid until the map changes.
    List at(uint64_t address) { return page_at(address).at(address % Page::kSize); }

    // Calls `visit(begin, end, list)` for each run that has values.
    template <typename Visit>
    void for_each(uint64_t begin, uint64_t end, Visit visit) {
        while (begin < end) {
            const auto [list, stop] = run_at(begin, end);
            if (!list.empty()) visit(begin, stop, list);
            begin = stop;
        }
    }

    bool any_in(uint64_t begin, uint64_t end) {
        if (begin >= end) return false;
        const auto [list, stop] = run_at(begin, end);
        return !list.empty() || stop < end;
    }

    // Calls `change(begin, end, list)` for each run, also the empty ones. It gives the run's new list, which must be
    // kept outside of this map.
    template <typename Change>
    void update(uint64_t begin, uint64_t end, Change change) {
        // Runs that become equal are assigned as one, which lets a grid turn back into a run.
        uint64_t done = begin;
        for (uint64_t at = begin; at < end;) {
            const auto [old, stop] = run_at(at, end);
            const List list = change(at, stop, old);
            if (done < at && !std::ranges::equal(list, list_of(waiting_))) {
                assign(done, at, list_of(waiting_));
                done = at;
            }
            if (stop == end) return assign(done, end, list);
            if (done == at) waiting_.assign(list.begin(), list.end());
            at = stop;
        }
    }

    // The same, where `change(buffer)` alters a copy of the list.
    template <typename Change>
    void edit(uint64_t begin, uint64_t end, Change change) {
        Buffer buffer;
        update(begin, end, [&](uint64_t, uint64_t, List old) {
            buffer.assign(old.begin(), old.end());
            change(buffer);
            return list_of(buffer);
        });
    }

    void assign(uint64_t begin, uint64_t end, List list) {
        while (begin < end) {
            const uint64_t start = begin - begin % Page::kSize, stop = std::min(end, start + Page::kSize);
            page_at(begin).assign(begin - start, stop - start, list);
            begin = stop;
        }
    }

    void prefetch(uint64_t address) { page_at(address).prefetch(address % Page::kSize); }

    // Calls `visit(value)` at least once for each value in the map, and for T{}.
    template <typename Visit>
    void for_each_value(Visit visit) const {
        pages_.for_each([&](const Page& page) { std::ranges::for_each(page.values(), visit); });
    }

private:
    struct Run {
        List list;
        uint64_t end;
    };

    Page& page_at(uint64_t address) { return pages_[address / Page::kSize]; }

    Run run_in_page(uint64_t begin, uint64_t limit) {
        const uint64_t start = begin - begin % Page::kSize;
        const auto [list, end] = page_at(begin).run_at(begin - start, std::min<uint64_t>(limit - start, Page::kSize));
        return {list, start + end};
    }

    Run run_at(uint64_t begin, uint64_t limit) {
        Run run = run_in_page(begin, limit);
        while (run.end < limit && run.end % Page::kSize == 0) {
            const Run next = run_in_page(run.end, limit);
            if (!std::ranges::equal(run.list, next.list)) break;
            run.end = next.end;
        }
        return run;
    }

    SparseArray<Page, 32> pages_;
    Buffer waiting_;
};

}  // namespace davsim::model
