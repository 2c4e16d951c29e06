// The registries through which operators describe their entries in the toolkit's banks of tuned tilings. davsim has no
// banks, so only an operator itself ever looks into them. Operators carry their own declarations of these classes,
// which the ones here must match.
#include <functional>
#include <map>
#include <memory>
#include <unordered_map>

#include "exe_graph/runtime/tiling_context.h"
#include "graph/ascend_string.h"

namespace tuningtiling {

class TuningTilingDef;
using MakeTiling = std::shared_ptr<TuningTilingDef> (*)();
using KeyOfCall = std::function<bool(const gert::TilingContext*, std::shared_ptr<void>&, size_t&)>;
using TextOfKey = std::function<bool(const std::shared_ptr<void>&, size_t, ge::AscendString&)>;
using KeyOfText = std::function<bool(std::shared_ptr<void>&, size_t&, const ge::AscendString&)>;

struct TuningTilingClassFactory {
    static std::map<ge::AscendString, MakeTiling>& RegisterInfo();
    static void RegisterTilingData(const ge::AscendString& type, MakeTiling make);
    static std::shared_ptr<TuningTilingDef> CreateTilingDataInstance(const ge::AscendString& type);
};

struct OpBankKeyFuncInfoV2 {
    const KeyOfCall& GetBankKeyConvertFuncV2() const;
    const TextOfKey& GetBankKeyParseFuncV2() const;
    const KeyOfText& GetBankKeyLoadFuncV2() const;

    ge::AscendString type;
    KeyOfCall key_of_call;
    TextOfKey text_of_key;
    KeyOfText key_of_text;
};

struct OpBankKeyFuncRegistryV2 {
    OpBankKeyFuncRegistryV2(const ge::AscendString& type, const KeyOfCall& key_of_call);
    OpBankKeyFuncRegistryV2(const ge::AscendString& type, const TextOfKey& text_of_key, const KeyOfText& key_of_text);
    static std::unordered_map<ge::AscendString, OpBankKeyFuncInfoV2>& RegisteredOpFuncInfoV2();
};

// The first version is only registered, for old compiled models, so it has no way to look anything up.
struct OpBankKeyFuncRegistry {
    OpBankKeyFuncRegistry(const ge::AscendString& /*type*/, const KeyOfCall& /*key_of_call*/);
    OpBankKeyFuncRegistry(const ge::AscendString& /*type*/, const TextOfKey& /*text*/, const KeyOfText& /*key*/);
};

std::map<ge::AscendString, MakeTiling>& TuningTilingClassFactory::RegisterInfo() {
    static std::map<ge::AscendString, MakeTiling> makers;
    return makers;
}

void TuningTilingClassFactory::RegisterTilingData(const ge::AscendString& type, MakeTiling make) {
    RegisterInfo().emplace(type, make);
}

std::shared_ptr<TuningTilingDef> TuningTilingClassFactory::CreateTilingDataInstance(const ge::AscendString& type) {
    return RegisterInfo().contains(type) ? RegisterInfo().at(type)() : nullptr;
}

const KeyOfCall& OpBankKeyFuncInfoV2::GetBankKeyConvertFuncV2() const { return key_of_call; }
const TextOfKey& OpBankKeyFuncInfoV2::GetBankKeyParseFuncV2() const { return text_of_key; }
const KeyOfText& OpBankKeyFuncInfoV2::GetBankKeyLoadFuncV2() const { return key_of_text; }

std::unordered_map<ge::AscendString, OpBankKeyFuncInfoV2>& OpBankKeyFuncRegistryV2::RegisteredOpFuncInfoV2() {
    static std::unordered_map<ge::AscendString, OpBankKeyFuncInfoV2> functions;
    return functions;
}

OpBankKeyFuncRegistryV2::OpBankKeyFuncRegistryV2(const ge::AscendString& type, const KeyOfCall& key_of_call) {
    OpBankKeyFuncInfoV2& functions = RegisteredOpFuncInfoV2()[type];
    functions.type = type;
    functions.key_of_call = key_of_call;
}

OpBankKeyFuncRegistryV2::OpBankKeyFuncRegistryV2(const ge::AscendString& type, const TextOfKey& text_of_key,
                                                 const KeyOfText& key_of_text) {
    OpBankKeyFuncInfoV2& functions = RegisteredOpFuncInfoV2()[type];
    functions.type = type;
    functions.text_of_key = text_of_key;
    functions.key_of_text = key_of_text;
}

OpBankKeyFuncRegistry::OpBankKeyFuncRegistry(const ge::AscendString&, const KeyOfCall&) {}
OpBankKeyFuncRegistry::OpBankKeyFuncRegistry(const ge::AscendString&, const TextOfKey&, const KeyOfText&) {}

}  // namespace tuningtiling
