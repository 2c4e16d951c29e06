// Turns a record on standard input into a page on standard output, for records that no quick run gives.
#include <iostream>

#include "tools/report/page.h"

int main() try {
    using davsim::report::Json;
    const Json input = Json::parse(std::cin);
    davsim::report::RunRecord record{input.at("report"), {}};
    for (const Json& launch : input.at("detailed"))
        record.detailed.push_back({launch.at("index"), launch.at("launch"), launch.at("detail")});
    davsim::report::write_page(record, std::cout);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
