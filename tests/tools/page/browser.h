// Headless Chromium, spoken to in the DevTools protocol over a pipe.
#pragma once

#include <sys/types.h>

#include <nlohmann/json.hpp>

#include "tests/support/command.h"

namespace davsim::test {

class Browser {
public:
    using Json = nlohmann::ordered_json;

    // Starts the `chromium` that is in PATH.
    Browser();
    Browser(const Browser&) = delete;
    Browser& operator=(const Browser&) = delete;
    ~Browser();

    // Returns the result of a command of the protocol, and throws if it fails.
    Json call(const std::string& method, const Json& parameters = Json::object());
    void open(const std::filesystem::path& file);
    // The value of a JavaScript expression, once the page has painted what was pending.
    Json evaluate(const std::string& expression);
    // Console messages, exceptions and refused requests since this was last called.
    std::vector<std::string> take_complaints();

private:
    Json receive();

    ScratchFolder folder_;
    pid_t process_ = 0;
    int socket_ = -1;
    std::string received_, session_;
    int last_id_ = 0;
    bool loaded_ = false;
    std::vector<std::string> complaints_;
};

}  // namespace davsim::test
