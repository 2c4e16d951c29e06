// Writes a draft beside the file, and renames it.
#include "tools/data/whole_file.h"

#include <fmt/core.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <random>

#include "tools/support/bad_input.h"

namespace davsim::data {
namespace {

namespace fs = std::filesystem;

// Returns errno, or 0.
int replace(const fs::path& file, std::initializer_list<std::string_view> pieces) {
    std::random_device random;
    const fs::path draft = file.parent_path() / fmt::format(".davsim-{:08x}{:08x}", random(), random());

    // An interruption waits, so that it leaves no draft behind.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    std::ofstream stream(draft, std::ios::binary);
    for (const std::string_view piece : pieces) stream << piece;
    stream.close();
    const int error = stream && std::rename(draft.c_str(), file.c_str()) == 0 ? 0 : errno;
    if (error != 0) std::remove(draft.c_str());
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return error;
}

}  // namespace

void write_whole_file(const fs::path& file, std::initializer_list<std::string_view> pieces) {
    const auto refusal = [&](std::string_view reason) {
        return BadInput(fmt::format("{}: cannot write: {}", file.string(), reason));
    };
    try {
        if (fs::exists(file) && !fs::is_regular_file(file)) throw refusal("it is not a regular file");
        const fs::path target = fs::weakly_canonical(fs::absolute(file));  // a link stays a link
        fs::create_directories(target.parent_path());
        if (const int error = replace(target, pieces)) throw refusal(std::strerror(error));
    } catch (const fs::filesystem_error& error) {
        throw refusal(error.code().message());
    }
}

}  // namespace davsim::data
