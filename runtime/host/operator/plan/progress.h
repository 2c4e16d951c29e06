// The file of the answer. While the operator's own code runs it says which part, in case the process goes no further.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>

namespace davsim::op {

using Json = nlohmann::json;

class Progress {
public:
    explicit Progress(std::string answer_file) : answer_file_(std::move(answer_file)) {}

    // What the code throws becomes a Refusal.
    void run(const std::string& part, const std::function<void()>& code) const;
    void write(const Json& answer) const;

private:
    std::string answer_file_;
};

}  // namespace davsim::op
