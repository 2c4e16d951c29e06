// A plan's bytes in memory that a child process inherits. It has no name, so no interruption leaves it behind.
#pragma once

#include "tools/case/plan.h"

namespace davsim::cases {

class SharedImage {
public:
    // Takes the starting bytes out of the plan's regions.
    SharedImage(Plan& plan, const isa::LaunchShape& shape);
    SharedImage(const SharedImage&) = delete;
    SharedImage& operator=(const SharedImage&) = delete;
    ~SharedImage();

    int descriptor() const { return file_; }
    bool completed() const { return image_->completed; }
    std::span<const std::byte> bytes_of(size_t region) const { return image_->bytes_of(regions_[region]); }

private:
    std::vector<Image::Region> regions_;  // a copy, which a wild kernel cannot reach
    uint64_t size_ = 0;
    int file_ = -1;
    Image* image_ = nullptr;
};

}  // namespace davsim::cases
