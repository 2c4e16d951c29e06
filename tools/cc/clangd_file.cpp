#include "tools/cc/clangd_file.h"

#include <fmt/format.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/YAMLParser.h>

#include "tools/cc/flags.h"
#include "tools/data/whole_file.h"

namespace davsim::cc {
namespace {

constexpr std::string_view kSectionStart = "# Start of what `davsim editor` writes, and replaces when it runs again.";
constexpr std::string_view kSectionEnd = "# End of what `davsim editor` writes.";

std::string yaml_list(const char* key, const std::vector<std::string>& items) {
    if (items.empty()) return "";
    std::string text = fmt::format("  {}:\n", key);
    for (const std::string& item : items) text += fmt::format("    - \"{}\"\n", llvm::yaml::escape(item, false));
    return text;
}

std::string yaml_mapping(const char* key, const std::string& members) {
    return members.empty() ? "" : fmt::format("{}:\n{}", key, members);
}

std::string yaml_document(const ClangdFragment& fragment) {
    return "---\n" +
           yaml_mapping("If",
                        yaml_list("PathMatch", fragment.path_match) + yaml_list("PathExclude", fragment.path_exclude)) +
           yaml_mapping("CompileFlags", yaml_list("Remove", fragment.remove) + yaml_list("Add", fragment.add)) +
           yaml_mapping("Diagnostics", yaml_list("Suppress", fragment.suppress) +
                                           (fragment.ignores_unused_includes ? "  UnusedIncludes: None\n" : ""));
}

std::string present_text(const std::filesystem::path& file) {
    if (!std::filesystem::exists(file)) return "";
    if (!std::filesystem::is_regular_file(file))
        throw UsageError(fmt::format("{} is not a file; move it away", file.string()));
    const auto buffer = llvm::MemoryBuffer::getFile(file.native());
    if (!buffer) throw UsageError(fmt::format("{}: cannot read it: {}", file.string(), buffer.getError().message()));
    return (*buffer)->getBuffer().str();
}

}  // namespace

void write_clangd_section(const std::filesystem::path& file, const std::vector<ClangdFragment>& fragments) {
    std::string section = fmt::format("{}\n", kSectionStart);
    for (const ClangdFragment& fragment : fragments) section += yaml_document(fragment);
    // The dots end the last document, so that keys which the user appends start another.
    section += fmt::format("...\n{}", kSectionEnd);

    std::string text = present_text(file);
    const size_t start = text.find(kSectionStart);
    const size_t end = text.find(kSectionEnd);
    if (start == std::string::npos && end == std::string::npos) {
        text += (text.empty() || text.ends_with('\n') ? "" : "\n") + section + '\n';
    } else if (start < end && end != std::string::npos && text.rfind(kSectionStart) == start) {
        text.replace(start, end + kSectionEnd.size() - start, section);
    } else {
        throw UsageError(
            fmt::format("{}: the lines that mark the start and the end of davsim's section do not pair "
                        "up; delete that section, and try again",
                        file.string()));
    }
    data::write_whole_file(file, {text});
}

}  // namespace davsim::cc
