// The one chip that a worker simulates. Each launch finds it as the launch of a case would.
#pragma once

#include "model/base/settings/settings.h"
#include "tools/run/options.h"
#include "tools/support/bad_input.h"
#include "tools/worker/binaries.h"
#include "tools/worker/memories.h"

namespace davsim::worker {

// A launch's arguments do not fit its kernel.
struct BadArgument : BadInput {
    using BadInput::BadInput;
};

// `choices` has "config", "set", "checks", "suppress" and "profiles", which come after the environment's.
run::Options options_of(const Json& choices);

class Session {
public:
    // Results go to the file `journal`.
    Session(const std::filesystem::path& installation, const Json& choices, std::string journal);

    // What the choices came to: "config", "skipped", and for a config of the user's its "files" and "figures".
    Json describe() const;

    // Takes the "kernel" of a "binary", its "blocks", "arguments" and "memories", a part for each of those, and perhaps
    // "traces". Answers with the "memories" that have changed, and a part for each.
    void launch(Request& request, const Libraries& libraries, const Channel& channel) const;

    // Takes a folder and a journal, and the "command", "operator", "status" and "signal" for the report.
    void write_report(const Request& request, const Channel& channel) const;

private:
    void read_back(size_t index, void* allocation, const Memory& memory) const;

    std::filesystem::path bundled_;
    std::string journal_;
    run::Options options_;
    model::Config config_;
    model::Settings settings_;
    void* stream_ = nullptr;
};

}  // namespace davsim::worker
