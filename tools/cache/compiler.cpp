// A recipe is a compiler and its command line. RECIPE.inputs lists each path that it looked at last time, and the
// output's name is a hash of the recipe and of what is at those paths. So an output never changes once it has its name.
#include "tools/cache/compiler.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>

#include "tools/data/whole_file.h"
#include "tools/env/own_copy.h"
#include "tools/support/pool.h"

namespace davsim::cache {
namespace {

namespace fs = std::filesystem;

// Those that steer Clang or the linker.
constexpr std::array kBuildVariables = {"CPATH",         "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",
                                        "COMPILER_PATH", "LD_RUN_PATH",    "SOURCE_DATE_EPOCH"};
// Many runs may build at once, and each compiler takes some hundred megabytes.
constexpr unsigned kMostCompilers = 8;

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

std::string joined(const std::vector<std::string>& facts) {
    return fmt::to_string(fmt::join(facts, std::string_view("\0", 1)));
}

}  // namespace

class Compiler::Recipe {
public:
    Recipe(Compiler& compiler, const Compilation& compilation) : compiler_(compiler), compilation_(compilation) {
        std::vector<std::string> facts = compilation.arguments;
        if (compilation.may_have_relative_paths) facts.push_back(fs::canonical(compilation.folder));
        facts.push_back(compiler.identity_);
        key_ = hash_of(joined(facts));
    }

    const std::string& key() const { return key_; }

    // Waits for others that follow this recipe. If it finds nothing, they wait until `finish`.
    std::optional<File> find() {
        turn_ = CacheLock::exclusive(own(kLockSuffix));
        const std::string hash = hash_with(listed_in(own(kListSuffix)), compiler_.fingerprints_);
        const fs::path known = compiler_.cache_.path / (hash + compilation_.suffix);
        std::optional<CacheLock> lock = CacheLock::shared(known);
        if (!lock) return std::nullopt;
        turn_.reset();
        return File{known, std::move(lock)};
    }

    // Gives the command.
    std::vector<std::string> start() {
        start_ = std::chrono::system_clock::now();
        // It runs in another folder, where a relative DAVSIM_CACHE would mean another cache.
        std::vector<std::string> command = {compiler_.program_, "--cache=" + compiler_.cache_.path.string()};
        command.insert(command.end(), compilation_.arguments.begin(), compilation_.arguments.end());
        command.insert(command.end(), {"--list-inputs=" + own(kDraftListSuffix).string(), "-o", own(kDraftSuffix)});
        return command;
    }

    Compiled finish(int status, std::string messages) {
        if (status != 0) return {std::nullopt, std::move(messages), status == 128 + SIGKILL};
        const std::vector<Input> inputs = listed_in(own(kDraftListSuffix));
        Fingerprints now;
        std::string name = hash_with(inputs, now);
        if (std::ranges::any_of(inputs, [&](const Input& input) { return changed_since(start_, input); }))
            name += kOnceMark;
        // The lock comes first, or another run could trim the output away as soon as it has its name.
        File output{compiler_.cache_.path / (name + compilation_.suffix), CacheLock::shared(own(kDraftSuffix))};
        fs::rename(own(kDraftSuffix), output.path);
        fs::rename(own(kDraftListSuffix), own(kListSuffix));
        return {std::move(output), std::move(messages)};
    }

private:
    fs::path own(const char* suffix) const { return compiler_.cache_.path / (key_ + suffix); }

    // Without the cache's own files, whose names say what they hold.
    std::vector<Input> listed_in(const fs::path& list) const {
        std::vector<Input> inputs = inputs_in(list, compilation_.folder);
        const std::string& cache = compiler_.cache_.path.native();
        std::erase_if(inputs,
                      [&](const Input& input) { return input.path.starts_with(cache) && is_final(input.path); });
        return inputs;
    }

    std::string hash_with(const std::vector<Input>& inputs, Fingerprints& fingerprints) const {
        std::string facts = key_;
        for (const Input& input : inputs) facts += fmt::format("\n{}: {}", input.name, fingerprints.of(input));
        return hash_of(facts);
    }

    Compiler& compiler_;
    const Compilation& compilation_;
    std::string key_;
    std::optional<CacheLock> turn_;
    std::chrono::system_clock::time_point start_;
};

Compiler::Compiler(const fs::path& installation) : program_(installation / "libexec/davsim-cc") {
    std::vector<std::string> facts = {fmt::format("{} {} {} {}", program_.string(), DAVSIM_VERSION,
                                                  fs::file_size(program_),
                                                  fs::last_write_time(program_).time_since_epoch().count())};
    for (const char* name : kBuildVariables) facts.push_back(variable(name));
    for (const env::OwnCopy& copy : env::own_copies()) facts.push_back(variable(copy.variable));
    identity_ = joined(facts);
}

Compiled Compiler::compile_aloud(const Compilation& compilation) {
    Recipe recipe(*this, compilation);
    if (std::optional<File> known = recipe.find()) return {std::move(known), ""};
    const support::Ending ending = support::run_in_foreground(recipe.start(), compilation.folder);
    support::allow_interruption();
    Compiled result = recipe.finish(ending.status, "");
    cache_.trim();
    return result;
}

std::vector<Compiled> Compiler::compile(const std::vector<Compilation>& compilations) {
    std::vector<Recipe> recipes;
    recipes.reserve(compilations.size());
    // All runs take their turns in this order, so no two wait for each other.
    std::map<std::string, size_t> by_key;
    for (const Compilation& compilation : compilations) {
        const Recipe& recipe = recipes.emplace_back(*this, compilation);
        by_key[recipe.key()] = recipes.size() - 1;
    }

    std::vector<Compiled> results(compilations.size());
    std::vector<support::Job> jobs;
    std::vector<size_t> places;
    for (const auto& [key, at] : by_key) {
        results[at].file = recipes[at].find();
        if (results[at].file) continue;
        jobs.push_back(
            {[&recipe = recipes[at]](const fs::path&) { return recipe.start(); }, {}, {compilations[at].folder}});
        places.push_back(at);
    }
    if (jobs.empty()) return results;
    const support::JobLimits limits{std::clamp(std::thread::hardware_concurrency(), 1U, kMostCompilers)};
    const int signal = support::run_jobs(jobs, limits, [&](size_t job, const support::JobResult& result) {
        results[places[job]] = recipes[places[job]].finish(result.status, result.output);
    });
    if (signal != 0) std::raise(signal);
    cache_.trim();
    return results;
}

File Compiler::keep(std::string_view text) const {
    const std::string hash = hash_of(text);
    const fs::path file = cache_.path / (hash + kSourceSuffix);
    const CacheLock turn = CacheLock::exclusive(cache_.path / (hash + kLockSuffix));
    for (;;) {
        if (std::optional<CacheLock> lock = CacheLock::shared(file)) return {file, std::move(lock)};
        if (fs::exists(file)) throw BadInput(fmt::format("cannot read '{}' in the cache", file.string()));
        data::write_whole_file(file, {text});
    }
}

std::string Compiler::recall(std::string_view topic) const {
    const fs::path file = cache_.path / (hash_of(identity_ + std::string(topic)) + kNoteSuffix);
    const std::optional<CacheLock> lock = CacheLock::shared(file);
    std::ostringstream text;
    text << std::ifstream(file, std::ios::binary).rdbuf();
    return text.str();
}

void Compiler::remember(std::string_view topic, std::string_view text) const {
    data::write_whole_file(cache_.path / (hash_of(identity_ + std::string(topic)) + kNoteSuffix), {text});
}

}  // namespace davsim::cache
