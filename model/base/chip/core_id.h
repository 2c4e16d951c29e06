// Names a core by its place on the chip. A cluster is one cube core and the two vector cores beside it.
#pragma once

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "davsim/encoding.h"

namespace davsim::model {

inline constexpr uint32_t kVectorsPerCluster = 2;
inline constexpr uint32_t kCoresPerCluster = kVectorsPerCluster + 1;
inline constexpr size_t kPipeNumbers = static_cast<size_t>(isa::Pipe::FIX) + 1;

constexpr std::string_view name_of(isa::Pipe pipe) {
    switch (pipe) {
        case isa::Pipe::S: return "S";
        case isa::Pipe::V: return "V";
        case isa::Pipe::M: return "M";
        case isa::Pipe::MTE1: return "MTE1";
        case isa::Pipe::MTE2: return "MTE2";
        case isa::Pipe::MTE3: return "MTE3";
        case isa::Pipe::All: return "ALL";
        case isa::Pipe::FIX: return "FIX";
    }
    return {};
}

struct CoreId {
    static CoreId cube(uint32_t cluster) { return {cluster, true, 0}; }
    static CoreId vector(uint32_t cluster, uint32_t sub_block) { return {cluster, false, sub_block}; }
    static CoreId at(uint32_t index) {
        const uint32_t cluster = index / kCoresPerCluster, place = index % kCoresPerCluster;
        return place == 0 ? cube(cluster) : vector(cluster, place - 1);
    }

    uint32_t cluster;
    bool is_cube;
    uint32_t sub_block;

    // Unique on the chip, and dense.
    uint32_t index() const { return cluster * kCoresPerCluster + (is_cube ? 0 : 1 + sub_block); }
    bool operator==(const CoreId&) const = default;

    // As the vendor's profiler spells it.
    std::string name() const { return fmt::format("core{}.{}core{}", cluster, is_cube ? "cube" : "vec", sub_block); }
    const char* kind() const { return is_cube ? "cube" : "vector"; }

    // All but S, in the order that data flows through them. A cube core's MTE3 only passes flags on.
    std::span<const isa::Pipe> queued_pipes() const {
        using enum isa::Pipe;
        static constexpr std::array kCube = {MTE2, MTE1, M, FIX, MTE3};
        static constexpr std::array kVector = {MTE2, V, MTE3};
        return is_cube ? std::span<const isa::Pipe>(kCube) : kVector;
    }
};

// One pipe of one core.
struct PipeId {
    static constexpr uint32_t kPerCore = 8;

    CoreId core;
    isa::Pipe pipe;

    // Unique on the chip, and nearly dense.
    uint32_t index() const {
        return core.index() * kPerCore + (pipe == isa::Pipe::FIX ? kPerCore - 1 : static_cast<uint32_t>(pipe));
    }
    bool operator==(const PipeId&) const = default;
};

}  // namespace davsim::model
