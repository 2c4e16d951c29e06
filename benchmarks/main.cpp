// Runs one workload. scripts/benchmark runs them all, in each of davsim's modes.
#include <map>

#include "benchmarks/measure.h"
#include "examples/support/options.h"

int main(int argc, char** argv) {
    using namespace benchmark;
    const std::map<std::string, void (*)(Measurement&, uint32_t)> workloads = {
        {"add", add},           {"silu", silu},
        {"distinct", distinct}, {"mx_quant", mx_quant},
        {"matmul", matmul},     {"grouped_matmul", grouped_matmul},
        {"gather", gather},     {"attention", attention},
        {"columns", columns},   {"scalar_loop", scalar_loop}};
    std::vector<std::string> names = {"one_tile"};
    for (const auto& workload : workloads) names.push_back(workload.first);

    std::string name = "add", compare = "yes";
    uint32_t scale = 1;
    example::Options options("benchmark", "Times a simulated kernel beside a plain C++ loop.");
    options.add_choice("workload", name, names, "the kernel");
    options.add_count("scale", scale, 10, "how many times its usual data");
    options.add_choice("compare", compare, {"yes", "no"}, "whether the two results must agree");
    options.parse(argc, argv);

    const example::Device device;
    if (name == "one_tile") {
        one_tile();
        return EXIT_SUCCESS;
    }
    Measurement measurement(compare == "yes");
    workloads.at(name)(measurement, scale);
    return measurement.report();
}
