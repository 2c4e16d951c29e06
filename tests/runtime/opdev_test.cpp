// The host's 16-bit floats.
#include <acl/acl.h>
#include <opdev/bfloat16.h>
#include <opdev/fp16_t.h>

#include <catch2/catch.hpp>

TEST_CASE("op::fp16_t converts as ACL does, at every value and between every two") {
    int wrong = 0;
    for (uint32_t code = 0; code <= 0xFFFF; ++code) {
        const auto bits = static_cast<uint16_t>(code);
        const float value = op::fp16_t(bits), expected = aclFloat16ToFloat(bits);
        wrong += std::isnan(expected) ? !std::isnan(value) : value != expected;
        const float tie = (value + op::fp16_t(static_cast<uint16_t>(code + 1))) / 2;
        for (const float x : {value, tie, std::nextafter(tie, 0.0F), value * 3})
            wrong += !std::isnan(x) && op::fp16_t(x).val != aclFloatToFloat16(x);
    }
    CHECK(wrong == 0);
    CHECK(std::isnan(op::fp16_t(NAN).toFloat()));
}

TEST_CASE("op::bfloat16 rounds to nearest even") {
    CHECK(op::bfloat16(257).value == 0x4380);
    CHECK(op::bfloat16(-259.0).value == 0xC382);
    CHECK(op::bfloat16(0x1.8p-133).value == 2);
    CHECK(op::bfloat16(1e39).value == 0x7F80);
    CHECK(op::bfloat16::highest() == 0x1.FEp127F);
}

TEST_CASE("two short floats give a short float, and one with a float a float") {
    op::fp16_t sum = 2048;
    CHECK(sum + op::fp16_t(1) == 2048.0F);
    CHECK(sum + 1.0F == 2049.0F);
    sum *= op::bfloat16(0.5F);
    CHECK(static_cast<int>(-sum) == -1024);
    sum = uint16_t{3};
    CHECK(sum.val == 0x4200);
}
