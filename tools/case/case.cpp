#include "tools/case/case.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <set>

#include "runtime/host/choices/check_names.h"
#include "runtime/host/choices/text.h"
#include "tools/case/buffer.h"
#include "tools/case/matrix.h"
#include "tools/case/variants.h"
#include "tools/support/bad_input.h"

namespace davsim::cases {
namespace {

namespace fs = std::filesystem;
using Kind = Node::Kind;

constexpr std::array kOperatorKeys = {"sources", "key", "attr", "tiling"};

std::vector<std::string> top_keys() {
    std::vector<std::string> keys = {"version", "kernel",   "entry",   "blocks",   "max_cycles", "flags",
                                     "defines", "config",   "set",     "checks",   "suppress",   "matrix",
                                     "arg",     "operator", "threads", "ub_bytes", "start"};
    keys.insert(keys.end(), kOperatorKeys.begin(), kOperatorKeys.end());
    return keys;
}

std::optional<Node> copy_of(const Node* node) { return node ? std::optional(*node) : std::nullopt; }

// A lone string stands for a list of one.
std::vector<Node> strings_of(const Node* node) {
    if (!node) return {};
    return node->kind == Kind::String ? std::vector{*node} : node->list();
}

std::string scalar_text(const Node& node) {
    if (node.kind == Kind::List || node.kind == Kind::Table) node.refuse_as_not("a number, a string, true or false");
    if (node.letters.find('\n') != std::string::npos) node.refuse_as_not("one line");
    return node.text();
}

void read_flags(const Node& top, Case& result) {
    for (const char* key : {"flags", "defines"}) {
        const Node* node = top.find(key);
        if (node && !result.has_source() && !result.operator_keys)
            node->refuse(fmt::format("'{}' needs a source file as the kernel", key));
    }
    if (const Node* flags = top.find("flags")) {
        for (const Node& flag : flags->list()) {
            std::string word = flag.string();
            // Only a macro's value has a use for backslashes; elsewhere they are a path's.
            if (!word.starts_with("-D")) std::ranges::replace(word, '\\', '/');
            result.flags.push_back(std::move(word));
        }
    }
    if (const Node* defines = top.find("defines")) {
        for (const Node& define : defines->table())
            result.flags.push_back("-D" + define.key + "=" + scalar_text(define));
    }
}

void read_overrides(const Node& table, const std::string& prefix, std::vector<Override>& overrides) {
    for (const Node& member : table.table()) {
        if (member.kind == Kind::Table) {
            read_overrides(member, prefix + member.key + ".", overrides);
        } else {
            overrides.push_back({prefix + member.key + "=" + scalar_text(member), member.origin()});
        }
    }
}

void read_checks(const Node& top, Case& result) {
    try {
        if (const Node* checks = top.find("checks")) {
            std::vector<std::string> names;
            for (const Node& name : strings_of(checks)) names.push_back(name.string());
            const std::string list = names.empty() ? "off" : fmt::to_string(fmt::join(names, ","));
            result.checks = host::parse_checks(list, checks->origin());
        }
        for (const Node& node : strings_of(top.find("suppress"))) {
            std::string text = node.string();
            std::ranges::replace(text, '\\', '/');
            result.suppressions.push_back(host::parse_suppression(text, node.origin()));
        }
    } catch (const std::runtime_error& error) {
        throw BadInput(error.what());
    }
}

void check_argument(const Node& argument, bool is_of_operator) {
    const std::vector<std::string> top = top_keys();
    for (const Node& member : argument.table()) {
        if (std::ranges::find(top, member.key) == top.end()) continue;
        member.refuse(fmt::format("'{}' belongs above the first [[arg]]", member.key));
    }
    if (is_of_operator) return check_operator_argument(argument);
    check_argument_keys(argument);
    if (!argument.find("value") && !argument.find("fields")) read_buffer(argument);
}

void read_subject(const Node& top, Case& result) {
    const Node *kernel = top.find("kernel"), *folder = top.find("operator");
    if (kernel && folder) folder->refuse("a case has 'kernel' or 'operator', and not both");
    if (!kernel && !folder)
        top.refuse("a case needs 'kernel', the name of a kernel binary or of a source file, or 'operator', a folder's");
    result.kernel = kernel ? *kernel : *folder;
    if (folder && top.find("threads")) top.find("threads")->refuse("an operator chooses its own threads");
    if (folder) result.operator_keys = read_operator_keys(top);
    for (const char* key : kOperatorKeys) {
        if (kernel && top.find(key))
            top.find(key)->refuse(fmt::format("'{}' needs an 'operator' in place of the 'kernel'", key));
    }
}

Case read_point(const Point& point, size_t number) {
    const Node& top = point.top;
    Case result;
    result.variant = number;
    result.name = point.name;
    read_subject(top, result);
    result.entry = copy_of(top.find("entry"));
    result.blocks = copy_of(top.find("blocks"));
    result.threads = copy_of(top.find("threads"));
    result.ub_bytes = copy_of(top.find("ub_bytes"));
    result.config = copy_of(top.find("config"));
    result.kernel.path();
    if (result.entry) result.entry->string();
    result.shape();
    if (result.config) result.config->path();
    if (const Node* most = top.find("max_cycles")) result.max_cycles = most->integer(1);
    read_flags(top, result);
    if (const Node* start = top.find("start"))
        result.overrides.push_back({"run.start=" + scalar_text(*start), start->origin()});
    if (const Node* set = top.find("set")) read_overrides(*set, "", result.overrides);
    read_checks(top, result);
    if (const Node* arguments = top.find("arg")) {
        if (arguments->kind != Kind::List) arguments->refuse("write [[arg]], with two brackets, above each argument");
        result.arguments = arguments->items;
    }
    for (const Node& argument : result.arguments) check_argument(argument, result.operator_keys.has_value());
    return result;
}

// No output may replace another, or a file that the case reads.
class FileUses {
public:
    explicit FileUses(const fs::path& file) : read_{identity_of(file)} {}

    void add(const Node& node) {
        for (const Node& item : node.items) {
            // An operator's attributes and fields may have any names.
            const bool is_operators = node.key.empty() && (item.key == "attr" || item.key == "tiling");
            if (!is_operators) add(item);
        }
        if (node.kind != Kind::String) return;
        if (node.key == "input" || node.key == "expect" || node.key == "kernel") read_.insert(identity_of(node.path()));
        if (node.key == "save" && !saved_.emplace(identity_of(node.path()), node).second) {
            node.refuse(
                fmt::format("'{}' would be saved twice; in a matrix, put ${{variant}} in the name", node.letters));
        }
    }

    void check() const {
        for (const auto& [file, node] : saved_) {
            if (!read_.contains(file)) continue;
            node.refuse(fmt::format("saving '{}' would replace a file that the case reads", node.letters));
        }
    }

private:
    static fs::path identity_of(const fs::path& file) {
        std::error_code error;
        const fs::path resolved = fs::weakly_canonical(fs::absolute(file), error);
        return error ? file : resolved;
    }

    std::set<fs::path> read_;
    std::map<fs::path, Node> saved_;
};

}  // namespace

isa::LaunchShape Case::shape(int64_t most_blocks) const {
    const auto given = [](const std::optional<Node>& node) { return node ? &*node : nullptr; };
    return read_shape(given(blocks), given(threads), given(ub_bytes), most_blocks);
}

bool Case::has_source() const {
    const fs::path type = kernel.path().extension();
    return type == ".asc" || type == ".cce" || type == ".cpp" || type == ".cc" || type == ".cxx";
}

std::vector<Case> read_case(const fs::path& file) {
    Node top = read_nodes(file);
    // First, since a newer file's keys would only be called unknown.
    if (const Node* version = top.find("version"); version && version->integer(1) > kCaseVersion) {
        version->refuse(fmt::format("the case has version {}, and this davsim reads up to version {}; upgrade davsim",
                                    version->text(), kCaseVersion));
    }
    top.allow_keys(top_keys());

    std::vector<Case> variants;
    FileUses uses(file);
    for (const Point& point : expand_matrix(std::move(top))) {
        variants.push_back(read_point(point, variants.size() + 1));
        uses.add(point.top);
    }
    uses.check();
    return variants;
}

// Goes by lines and not by parsing, so that a broken case, even one in UTF-16, fails instead of being passed over.
bool is_case(const fs::path& file) {
    constexpr size_t kEnough = 1 << 20;
    std::string text(kEnough, '\0');
    std::ifstream stream(file, std::ios::binary);
    if (!stream) return true;
    text.resize(stream.read(text.data(), kEnough).gcount());
    std::erase_if(text, [](unsigned char letter) {
        return (letter <= ' ' && letter != '\n') || letter > '~' || letter == '"' || letter == '\'';
    });
    bool in_table = false;
    for (const std::string_view line : host::split(text, '\n')) {
        const bool names_subject = line.starts_with("kernel=") || line.starts_with("operator=");
        if (line.starts_with("[[arg]]") || (!in_table && names_subject)) return true;
        in_table = in_table || line.starts_with('[');
    }
    return false;
}

std::vector<Variant> list_variants(const fs::path& file) {
    std::vector<Variant> variants;
    for (Case& variant : read_case(file)) variants.push_back({std::move(variant.name)});
    return variants;
}

}  // namespace davsim::cases
