#include "runtime/host/operator/plan/progress.h"

#include <fstream>

#include "runtime/host/operator/plan/refusal.h"

namespace davsim::op {

void Progress::run(const std::string& part, const std::function<void()>& code) const {
    write({{"running", part}});
    try {
        code();
    } catch (const std::exception& error) {
        refuse("the operator's {} threw an exception: {}", part, error.what());
    }
}

void Progress::write(const Json& answer) const {
    std::ofstream file(answer_file_);
    file << answer.dump(-1, ' ', false, Json::error_handler_t::replace) << std::flush;
    if (!file) throw std::runtime_error("cannot write " + answer_file_);
}

}  // namespace davsim::op
