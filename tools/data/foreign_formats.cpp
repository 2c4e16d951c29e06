#include "tools/data/foreign_formats.h"

#include <fmt/core.h>

#include <array>

#include "tools/support/file_names.h"

namespace davsim::data {
namespace {

using namespace std::string_view_literals;

struct ForeignFormat {
    std::string_view what, remedy;

    std::string refusal() const {
        return fmt::format("it is {}, and davsim takes only .npy and raw files; {}", what, remedy);
    }
};

constexpr std::string_view kSaveOne = "load it in Python, and write one array with numpy.save";
constexpr ForeignFormat kTorch{"a PyTorch file", "convert it with numpy.save('x.npy', torch.load(FILE).numpy())"};
constexpr ForeignFormat kSafetensors{"a safetensors file",
                                     "convert it with numpy.save('x.npy', safetensors.numpy.load_file(FILE)[NAME])"};
constexpr ForeignFormat kText{"text", "convert it with numpy.save('x.npy', numpy.loadtxt(FILE, dtype, delimiter=...))"};
constexpr ForeignFormat kNpz{"an .npz archive", kSaveOne};
constexpr ForeignFormat kHdf5{"an HDF5 file", kSaveOne};
constexpr ForeignFormat kContainer{"in another program's format", kSaveOne};
constexpr ForeignFormat kPacked{"compressed or an archive", "unpack it"};

constexpr auto kForeignNames = std::to_array<std::pair<const char*, const ForeignFormat*>>({
    {".pt", &kTorch},         {".pth", &kTorch},      {".safetensors", &kSafetensors},
    {".csv", &kText},         {".tsv", &kText},       {".txt", &kText},
    {".json", &kText},        {".npz", &kNpz},        {".h5", &kHdf5},
    {".hdf5", &kHdf5},        {".ckpt", &kContainer}, {".pkl", &kContainer},
    {".pickle", &kContainer}, {".mat", &kContainer},  {".onnx", &kContainer},
    {".pb", &kContainer},     {".gguf", &kContainer}, {".parquet", &kContainer},
    {".xls", &kContainer},    {".xlsx", &kContainer}, {".gz", &kPacked},
    {".bz2", &kPacked},       {".xz", &kPacked},      {".zst", &kPacked},
    {".zip", &kPacked},       {".tar", &kPacked},
});

}  // namespace

std::optional<std::string> refusal_of_name(const std::filesystem::path& file) {
    for (const auto& [extension, format] : kForeignNames) {
        if (support::has_extension(file, extension)) return format->refusal();
    }
    return std::nullopt;
}

// Each sign is long enough that no tensor has it by chance.
std::optional<std::string> refusal_of_contents(std::string_view start) {
    const auto mentions = [&](std::string_view words) { return start.find(words) != start.npos; };
    const bool is_zip = start.starts_with("PK\3\4");
    if (is_zip && mentions("data.pkl")) return kTorch.refusal();
    if (is_zip && mentions(".npy")) return kNpz.refusal();
    if (start.starts_with("\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19")) return kTorch.refusal();
    // The length of a header in JSON, as 64 bits, and that header.
    if (start.size() > 4 && start.substr(4).starts_with("\0\0\0\0{\""sv) && mentions("\":{"))
        return kSafetensors.refusal();
    if (start.starts_with("\x89HDF\r\n\x1a\n")) return kHdf5.refusal();
    if (start.starts_with("version https://git-lfs")) return "it is a Git LFS pointer; run `git lfs pull`";
    return std::nullopt;
}

}  // namespace davsim::data
