#include "tools/case/shared_image.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>
#include <utility>

namespace davsim::cases {

SharedImage::SharedImage(Plan& plan, const isa::LaunchShape& shape)
    : size_(sizeof(Image) + plan.regions.size() * sizeof(Image::Region) + plan.links.size() * sizeof(Link)),
      file_(memfd_create("davsim-case", 0)) {
    constexpr uint64_t kAlignment = 512;  // enough for any parameter's type
    for (const Region& region : plan.regions) {
        const uint64_t at = (size_ + kAlignment - 1) / kAlignment * kAlignment;
        regions_.push_back({at, region.bytes, region.role, region.expected || region.save});
        size_ = at + region.bytes;
    }
    void* memory = file_ >= 0 && ftruncate(file_, static_cast<off_t>(size_)) == 0
                       ? mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_SHARED, file_, 0)
                       : MAP_FAILED;
    if (memory == MAP_FAILED && errno == ENOMEM) throw std::bad_alloc();
    if (memory == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "cannot hold the case's data");

    image_ = new (memory) Image{shape, regions_.size(), plan.links.size(), false};
    std::ranges::copy(regions_, image_->regions().begin());
    std::ranges::copy(plan.links, image_->links().begin());
    for (size_t at = 0; at < regions_.size(); ++at) {
        std::ranges::copy(std::exchange(plan.regions[at].start.bytes, {}), image_->bytes_of(regions_[at]).begin());
    }
}

SharedImage::~SharedImage() {
    munmap(image_, size_);
    close(file_);
}

}  // namespace davsim::cases
