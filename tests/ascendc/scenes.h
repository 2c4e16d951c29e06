// What scenes.asc can be asked to do.
#pragma once

enum class Scene {
    // On a vector core
    Assertion,
    NoFreeBuffer,
    QueueFull,
    QueueEmpty,
    FreedTwice,
    ForeignTensor,
    NoInitBuffer,
    UsedAfterReset,
    UbExhausted,
    TooManyBuffers,
    PastBuffer,
    SecondPipe,
    EventsExhausted,
    CopyToWrongMemory,
    ScalarInL1,
    UnsetTensor,

    // On a cube core
    OperandsSwapped,
    FixpipeWithoutUbConfig,
    NoSuchCopy,
};
