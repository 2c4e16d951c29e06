// The trees serve as a linker's archives do: one of their sources is added only if it defines a symbol that is missing.
#include "tools/operator/host/library.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <tuple>

#include "runtime/host/choices/text.h"
#include "tools/operator/host/compile_error.h"
#include "tools/operator/host/includes.h"
#include "tools/operator/host/registrations.h"
#include "tools/operator/host/symbols.h"
#include "tools/support/memory_advice.h"
#include "tools/support/text.h"

namespace davsim::operators {
namespace {

namespace fs = std::filesystem;

// Host code is written for GCC, which lets more pass. It runs for microseconds, so it is not optimised.
constexpr std::array kHostFlags = {"-c", "-std=c++17", "-O0", "-fPIC", "-w", "-Wno-c++11-narrowing",
                                   "-Wno-non-pod-varargs", "-ffp-contract=off", "-fno-strict-aliasing",
                                   "-ferror-limit=5",
                                   // As in the vendor's open build, which can do without its closed tiling library.
                                   "-DNN_ENABLE_DLOPEN_LEGACY", "-DDAVSIM_OPERATOR_HOST"};
// Parsing these is most of the time that a source takes, so they are precompiled.
constexpr std::string_view kCommonHeaders =
    "algorithm array cmath cstdint cstring functional iostream limits list map memory mutex numeric set sstream string "
    "unordered_map unordered_set vector register/op_def_registry.h register/op_impl_registry.h "
    "register/tilingdata_base.h";
constexpr std::array kBundledLibraries = {"libdavsim_operator.so", "libdavsim_tiling.so", "libdavsim.so"};
constexpr std::string_view kHeaderIsMissing = "' file not found";
constexpr size_t kMostTries = 3;  // for one symbol

// A source, and the folders that it needs.
using Unit = std::pair<std::string, std::vector<std::string>>;

std::vector<std::string> host_flags() {
    std::vector<std::string> flags(kHostFlags.begin(), kHostFlags.end());
    const char* given = std::getenv("DAVSIM_OPERATOR_FLAGS");
    for (const std::string_view word : host::split(given ? given : "", ' ')) {
        if (!word.empty()) flags.emplace_back(word);
    }
    return flags;
}

// They tell whether a flag, or a header outside the trees, has changed.
std::vector<std::string> names_of(const std::vector<cache::File>& objects) {
    std::vector<std::string> names(objects.size());
    std::ranges::transform(objects, names.begin(), [](const cache::File& object) { return object.path.filename(); });
    return names;
}

class HostBuild {
public:
    HostBuild(const fs::path& installation, const fs::path& folder, const std::vector<fs::path>& roots)
        : installation_(installation), folder_(folder), roots_(roots), trees_(folder, roots), compiler_(installation) {}

    HostLibrary build() {
        precompile();
        // Choosing the sources means reading all of the trees, so the choice is kept while they stay the same.
        const std::string topic =
            fmt::format("sources of {} {} {}", folder_.string(), trees_.stamp(), stamp_of_libraries());
        if (!add_as_noted(compiler_.recall(topic))) {
            choose_sources();
            const nlohmann::json note = {{"units", units_}, {"objects", names_of(objects_)}, {"setbacks", setbacks_}};
            // A source that lacks a header may find it next time, on the system.
            if (setbacks_.find(kHeaderIsMissing) == std::string::npos)
                compiler_.remember(topic, note.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
        }
        return {link(), setbacks_};
    }

private:
    std::string stamp_of_libraries() const {
        std::string stamp;
        for (const char* name : kBundledLibraries)
            stamp += fmt::format("{} ", fs::last_write_time(installation_ / "lib" / name).time_since_epoch().count());
        return stamp;
    }

    cache::File compile_one(const cache::Compilation& compilation, std::string_view what) {
        cache::Compiled result = std::move(compiler_.compile({compilation}).front());
        if (!result.file) throw CompileError(describe_failure(what, result, roots_));
        return std::move(*result.file);
    }

    void precompile() {
        header_ = compiler_.keep(
            fmt::format("#include <{}>\n", fmt::join(host::split(kCommonHeaders, ' '), ">\n#include <")));
        cache::Compilation compilation{flags_, cache::kPrecompiledSuffix};
        compilation.arguments.insert(compilation.arguments.end(), {"-fpch-instantiate-templates", "-Xclang",
                                                                   "-fno-pch-timestamp", "-xc++-header", header_.path});
        precompiled_ = compile_one(compilation, "the headers of all host code do not compile");
    }

    std::vector<cache::Compiled> compile(const std::vector<Unit>& units) {
        std::vector<cache::Compilation> compilations;
        for (const auto& [source, folders] : units) {
            std::vector<std::string> words = flags_;
            for (const std::string& folder : folders) words.insert(words.end(), {"-idirafter", folder});
            words.insert(words.end(), {"-include-pch", precompiled_.path, "-xc++", source});
            compilations.push_back({std::move(words), cache::kObjectSuffix});
        }
        return compiler_.compile(compilations);
    }

    void add_all(const std::vector<Unit>& units) {
        std::vector<cache::Compiled> results = compile(units);
        for (size_t at = 0; at < units.size(); ++at) {
            if (!results[at].file)
                throw CompileError(
                    describe_failure(fmt::format("'{}' does not compile", units[at].first), results[at], roots_));
            units_.push_back(units[at]);
            objects_.push_back(std::move(*results[at].file));
        }
    }

    // Returns whether the note still holds.
    bool add_as_noted(const std::string& note) {
        const auto known = nlohmann::json::parse(note, nullptr, /*allow_exceptions=*/false);
        if (!known.contains("units")) return false;
        std::vector<Unit> units = known["units"];
        std::vector<cache::File> objects;
        for (cache::Compiled& result : compile(units)) {
            if (result.file) objects.push_back(std::move(*result.file));
        }
        if (known["objects"] != names_of(objects)) return false;
        known["setbacks"].get_to(setbacks_);
        units_ = std::move(units);
        objects_ = std::move(objects);
        return true;
    }

    template <typename Sources>
    std::vector<Unit> units_of(const Sources& sources) {
        std::vector<Unit> units;
        for (const std::string& source : sources) {
            Includes includes = includes_of(source, trees_, installation_ / "include");
            for (const fs::path header : includes.headers) header_stems_.insert(header.stem());
            units.emplace_back(source, std::move(includes.folders));
            tried_.insert(source);
        }
        return units;
    }

    void choose_sources() {
        const std::vector<std::string> first = registering_sources(folder_, trees_);
        if (first.empty())
            throw BadInput(fmt::format("'{}' has no .cpp file for this chip in op_host", folder_.string()));
        add_all(units_of(first));
        for (const char* name : kBundledLibraries) note(symbols_of(installation_ / "lib" / name));
        for (const cache::File& object : objects_) note(symbols_of(object.path));
        // A source mostly has the name of its header, and those are few.
        while (add_definitions(/*everywhere=*/false) || add_definitions(/*everywhere=*/true)) continue;
    }

    void note(Symbols symbols) {
        defined_.merge(symbols.defined);
        missing_.merge(symbols.needed);
        std::erase_if(missing_, [&](const std::string& symbol) { return defined_.contains(symbol); });
    }

    // Returns whether it tried any source.
    bool add_definitions(bool everywhere) {
        std::vector<std::pair<std::string, bool>> pool;  // with whether it is named as an included header is
        for (const std::string& source : trees_.sources()) {
            const bool has_header = header_stems_.contains(fs::path(source).stem());
            if ((everywhere || has_header) && !tried_.contains(source)) pool.emplace_back(source, has_header);
        }
        std::set<std::string> candidates;
        for (const std::string& symbol : missing_) {
            size_t& tries = tries_[symbol];
            if (tries >= kMostTries) continue;
            const std::string source = likeliest(SourceName(symbol), pool);
            if (!source.empty()) candidates.insert(source);
            if (!source.empty() || everywhere) tries += source.empty() ? kMostTries : 1;
        }
        const std::vector<Unit> units = units_of(candidates);
        std::vector<cache::Compiled> results = compile(units);
        for (size_t at = 0; at < units.size(); ++at) add_if_needed(units[at], results[at]);
        return !units.empty();
    }

    std::string likeliest(const SourceName& name, const std::vector<std::pair<std::string, bool>>& pool) {
        std::string best;
        std::tuple<int, bool, size_t> most{};
        for (const auto& [source, has_header] : pool) {
            const int likelihood = name.likelihood_in(trees_.text_of(source));
            const std::tuple rank(likelihood, has_header, nearness(source, folder_.native() + '/'));
            if (likelihood == 0 || rank <= most) continue;
            best = source;
            most = rank;
        }
        return best;
    }

    void add_if_needed(const Unit& unit, cache::Compiled& result) {
        if (result.was_killed) throw CompileError(describe_failure(unit.first, result, roots_));
        if (!result.file) {
            setbacks_ += result.messages;
            return;
        }
        Symbols symbols = symbols_of(result.file->path);
        if (std::ranges::none_of(missing_, [&](const std::string& name) { return symbols.defined.contains(name); }))
            return;
        note(std::move(symbols));
        units_.push_back(unit);
        objects_.push_back(std::move(*result.file));
    }

    cache::File link() {
        cache::Compilation compilation{{"-shared"}};
        for (const cache::File& object : objects_) compilation.arguments.push_back(object.path);
        compilation.arguments.emplace_back("-ldavsim_operator");
        return compile_one(compilation, fmt::format("the host code of '{}' does not link", folder_.string()));
    }

    const fs::path &installation_, &folder_;
    const std::vector<fs::path>& roots_;
    SourceTrees trees_;
    cache::Compiler compiler_;
    std::vector<std::string> flags_ = host_flags();
    cache::File header_, precompiled_;
    std::vector<Unit> units_;
    std::vector<cache::File> objects_;  // one for each unit
    std::set<std::string> header_stems_, tried_, defined_, missing_;
    std::map<std::string, size_t> tries_;
    std::string setbacks_;
};

}  // namespace

HostLibrary build_host_library(const fs::path& installation, const fs::path& folder,
                               const std::vector<fs::path>& trees) {
    return HostBuild(installation, folder, trees).build();
}

std::string describe_failure(std::string_view what, const cache::Compiled& failure,
                             const std::vector<fs::path>& trees) {
    if (failure.was_killed) {
        return fmt::format("the compiler was killed by signal 9; {}, so give it more or run fewer jobs",
                           support::kWhyKilled);
    }
    const std::string& messages = failure.messages;
    std::string text = fmt::format("{}:\n{}", what, support::printable(messages));
    if (const size_t end = messages.find(kHeaderIsMissing); end != messages.npos) {
        const size_t start = messages.rfind('\'', end - 1) + 1;
        std::string searched;
        for (const fs::path& tree : trees) searched += fmt::format(" or in '{}'", tree.string());
        text += fmt::format("davsim: '{}' is not among the bundled headers{}; {}", messages.substr(start, end - start),
                            searched, how_to_add_a_tree());
    }
    if (text.ends_with('\n')) text.pop_back();
    return text;
}

}  // namespace davsim::operators
