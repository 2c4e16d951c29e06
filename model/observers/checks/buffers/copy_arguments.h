// Reports arguments of DataCopy and DataCopyPad that the libraries accept, and that do not do what they say.
#pragma once

#include "model/observers/checks/check.h"
#include "model/observers/checks/noted_tensor.h"

namespace davsim::model {

class CopyArgumentCheck final : public Observer {
public:
    explicit CopyArgumentCheck(const CheckContext& context) : findings_(context.findings) {}

    using Observer::on;
    void on(const BufferNoted& event) override;

private:
    void check_count(const BufferNoted& event);
    void check_padded(const BufferNoted& event);
    void report(const BufferNoted& event, const char* rule, Severity severity, const std::string& message);

    Findings& findings_;
};

}  // namespace davsim::model
