// The file holds Clang's precompiled header, the Preamble as CBOR, and a Seal. It is replaced whole, so a reader needs
// no turn.
#include "tools/cc/preamble/entry.h"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <llvm/Support/xxhash.h>
#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "tools/cache/fingerprints.h"
#include "tools/support/bad_input.h"

namespace davsim::cc {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PathLookup, path, found, first_alias)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReadText, name, bytes, hash, is_whole)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OpenCondition, offset, has_else)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OpenFile, name, included_at, offset, conditions, is_included_once)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceNotes, spelt_names, sides_differ)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Lessons, edited_headers, instantiates_late)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Preamble, lookups, texts, open_files, dependencies, ordered_declarations,
                                   unused_private_fields, names_in_instances, notes, lessons)

namespace {

// The bundled libraries and the standard ones stay below this. They take a fraction of a second.
constexpr uint64_t kLargeLibraryBytes = 4 << 20;
// Bytes of a preamble for each of its libraries, roughly.
constexpr uint64_t kPreambleGrowth = 4;

struct Seal {
    uint64_t precompiled_bytes;
    uint64_t precompiled_hash;
    uint64_t preamble_hash;

    static Seal of(llvm::StringRef precompiled, llvm::StringRef preamble) {
        return {precompiled.size(), llvm::xxh3_64bits(precompiled), llvm::xxh3_64bits(preamble)};
    }
    bool operator==(const Seal&) const = default;
};

std::optional<uint64_t> least_library_bytes() {
    const char* given = std::getenv("DAVSIM_PRECOMPILE");
    const llvm::StringRef choice = given != nullptr ? given : "";
    if (choice.empty() || choice == "large") return kLargeLibraryBytes;
    if (choice == "all") return 0;
    if (choice == "off") return std::nullopt;
    throw BadInput(fmt::format("DAVSIM_PRECOMPILE is '{}'; expected large, all or off", choice.str()));
}

// These flags report on each header, macro or type as it is read, or bring precompiled code of their own.
bool needs_whole_parse(clang::CompilerInstance& compiler) {
    const clang::DependencyOutputOptions& listing = compiler.getDependencyOutputOpts();
    const clang::CodeGenOptions& code = compiler.getCodeGenOpts();
    return compiler.getHeaderSearchOpts().Verbose || listing.ShowHeaderIncludes || !listing.DOTOutputFile.empty() ||
           !listing.HeaderIncludeOutputFile.empty() || code.MacroDebugInfo || code.CoverageMapping ||
           code.getDebugInfo() == llvm::codegenoptions::UnusedTypeInfo || compiler.getLangOpts().EmitAllDecls ||
           compiler.getLangOpts().Modules || !compiler.getPreprocessorOpts().ImplicitPCHInclude.empty() ||
           !compiler.getDiagnostics().isIgnored(clang::diag::pp_macro_not_used, {}) ||
           compiler.getFrontendOpts().Inputs.front().getFile() == "-";
}

std::string stamp_of_program(const std::filesystem::path& file) {
    std::error_code unknown;
    return fmt::format("{} {}", std::filesystem::file_size(file, unknown),
                       std::filesystem::last_write_time(file, unknown).time_since_epoch().count());
}

std::string key_of_parse(llvm::ArrayRef<std::string> arguments) {
    Dl_info clang_library{};
    const bool is_found = dladdr(reinterpret_cast<void*>(&clang::getClangFullVersion), &clang_library) != 0;
    std::vector<std::string> facts = {stamp_of_program("/proc/self/exe"), clang::getClangFullVersion(),
                                      is_found ? stamp_of_program(clang_library.dli_fname) : "",
                                      std::filesystem::current_path()};
    for (size_t at = 0; at < arguments.size(); ++at) {
        // Outputs often have temporary names.
        if (llvm::is_contained<llvm::StringRef>({"-o", "-dumpdir", "-dependency-file", "-MT"}, arguments[at])) {
            ++at;
        } else {
            facts.push_back(arguments[at]);
        }
    }
    return cache::hash_of(fmt::to_string(fmt::join(facts, std::string_view("\0", 1))));
}

}  // namespace

std::optional<PreambleEntry> PreambleEntry::of(clang::CompilerInstance& compiler, llvm::ArrayRef<std::string> arguments,
                                               const std::filesystem::path& folder) {
    const std::optional<uint64_t> least_bytes = least_library_bytes();
    if (!least_bytes || needs_whole_parse(compiler)) return std::nullopt;
    std::optional<cache::CacheFolder> cache = cache::CacheFolder::if_named(folder);
    if (!cache) return std::nullopt;
    return PreambleEntry(std::move(*cache), key_of_parse(arguments), *least_bytes);
}

std::optional<StoredPreamble> PreambleEntry::load() const {
    const std::filesystem::path path = own(cache::kPreambleSuffix);
    const std::optional<cache::CacheLock> in_use = cache::CacheLock::shared(path);
    auto file = llvm::MemoryBuffer::getFile(path.native(), /*IsText=*/false, /*RequiresNullTerminator=*/false);
    if (!file || (*file)->getBufferSize() < sizeof(Seal)) return std::nullopt;
    const llvm::StringRef contents = (*file)->getBuffer().drop_back(sizeof(Seal));
    Seal seal{};
    std::memcpy(&seal, contents.end(), sizeof seal);
    const llvm::StringRef precompiled = contents.take_front(seal.precompiled_bytes);
    const llvm::StringRef preamble = contents.drop_front(precompiled.size());
    if (seal != Seal::of(precompiled, preamble)) return std::nullopt;
    return StoredPreamble{nlohmann::json::from_cbor(preamble.begin(), preamble.end()), precompiled, std::move(*file)};
}

bool PreambleEntry::has_room(uint64_t library_bytes) const {
    if (library_bytes * kPreambleGrowth > cache_.most_preamble_bytes()) return false;
    std::error_code seen_below;
    std::filesystem::create_directories(cache_.path, seen_below);
    return access((cache_.path / ".").c_str(), W_OK) == 0;
}

void PreambleEntry::store(const Preamble& preamble, llvm::StringRef precompiled) const {
    const std::optional<cache::CacheLock> turn = cache::CacheLock::if_free(own(cache::kLockSuffix));
    if (!turn) return;
    std::string encoded;
    nlohmann::json::to_cbor(preamble, encoded);
    const Seal seal = Seal::of(precompiled, encoded);
    std::ofstream draft(own(cache::kDraftSuffix), std::ios::binary);
    draft << std::string_view(precompiled) << encoded;
    draft.write(reinterpret_cast<const char*>(&seal), sizeof seal);
    draft.close();
    if (draft) std::filesystem::rename(own(cache::kDraftSuffix), own(cache::kPreambleSuffix));
    for (const char* suffix : {cache::kDraftSuffix, cache::kLockSuffix}) std::filesystem::remove(own(suffix));
    cache_.trim();
}

}  // namespace davsim::cc
