// What the library says when it is misused.
#include <catch2/catch.hpp>
#include <string>

#include "tests/ascendc/scenes.h"
#include "tests/support/command.h"

using namespace davsim::test;

namespace {

CommandResult play(Scene scene) {
    return run_command({SCENES_PROGRAM, std::to_string(static_cast<int>(scene))}, ScratchFolder());
}

}  // namespace

TEST_CASE("misuse stops the kernel, names its cause, and leads back to the kernel's source") {
    const auto [scene, cause] = GENERATE(table<Scene, std::string>({
        {Scene::Assertion, "Assertion `scene != Scene::Assertion' failed. scene is wrong"},
        {Scene::NoFreeBuffer, "AllocTensor: all 2 buffers of the queue are in use"},
        {Scene::QueueFull, "EnQue: the queue is full; its depth is 1"},
        {Scene::QueueEmpty, "DeQue: the queue is empty"},
        {Scene::FreedTwice, "FreeTensor: the tensor is free"},
        {Scene::ForeignTensor, "EnQue: the tensor is not one that this queue has handed out"},
        {Scene::NoInitBuffer, "AllocTensor: InitBuffer has not been called"},
        {Scene::UsedAfterReset, "TBuf: InitBuffer has not been called"},
        {Scene::UbExhausted, "UB is exhausted: 126976 bytes are wanted, and 129088 of its 253952 are taken"},
        {Scene::TooManyBuffers, "64 buffers in all"},
        {Scene::PastBuffer, "would end at byte 68 of a buffer of 64"},
        {Scene::SecondPipe, "TPipe: another one exists"},
        {Scene::EventsExhausted, "all 6 ids of this event are taken"},
        {Scene::CopyToWrongMemory, "the destination must be in UB, and is in L1"},
        {Scene::ScalarInL1, "tensors in UB only, and this one is in L1"},
        {Scene::UnsetTensor, "must be in UB, and is in no memory"},
        {Scene::OperandsSwapped, "Mmad: the left matrix must be in L0A, and is in L0B"},
        {Scene::FixpipeWithoutUbConfig, "without isToUB, a local destination must be in L1, and is in UB"},
        {Scene::NoSuchCopy, "a cube core has no such copy from UB to L0C"},
    }));
    const CommandResult result = play(scene);
    CHECK(result.status == 3);
    CHECK_THAT(result.out, Catch::Contains(cause));
    CHECK_THAT(result.err, Catch::Contains("trap") && Catch::Contains("scenes.asc:"));
}

TEST_CASE("what the library lacks is refused at compile time") {
    const std::pair<const char*, const char*> refusals[] = {
        {"TQueBind<TPosition::VECOUT, TPosition::A1, 1> q;", "no queue joins these positions"},
        {"TQue<TPosition::A1, 1, 1> q;", "queues that convert layouts"},
        {"TQue<TPosition::VECIN, 0>().DeQue<float>();", "needs the tensor as an argument"},
        {"LocalMemAllocator<Hardware::L1>().Alloc<TPosition::A2, half>(1);", "not in the allocator's memory"},
        {"PipeBarrier<PIPE_S>();", "the scalar pipe takes no barrier"},
        {"CrossCoreSetFlag<3, PIPE_V>(0);", "the mode must be 0, 1, 2 or 4"},
        {"Mmad(LocalTensor<float>(), LocalTensor<half>(), LocalTensor<bfloat16_t>(), {});", "no form for these"},
        {"DataCopy(LocalTensor<half>(), LocalTensor<float>(), DataCopyParams());", "only a bias changes type"},
    };
    std::string source = "#include \"kernel_operator.h\"\nusing namespace AscendC;\n__aicore__ void refused() {\n";
    for (const auto& [code, message] : refusals) source += std::string("{ ") + code + " }\n";
    const ScratchFolder folder;
    folder.write("refused.asc", source + "}\n");
    const CommandResult result = run_command({davsim_command(), "cc", "-fsyntax-only", "refused.asc"}, folder);

    CHECK(result.status != 0);
    for (const auto& [code, message] : refusals) CHECK_THAT(result.err, Catch::Contains(message));
}
