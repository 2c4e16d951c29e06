// The files of `davsim run --report`, each held against report.json.
#include <boost/crc.hpp>
#include <boost/tokenizer.hpp>
#include <map>
#include <set>
#include <sstream>

#include "tests/tools/report/pump.h"
#include "tools/report/csv.h"
#include "tools/report/text_stream.h"
#include "tools/run/crc32.h"

namespace davsim::test {
namespace {

using Catch::Contains;
using Catch::StartsWith;
using nlohmann::json;
using Record = std::map<std::string, std::string>;

std::vector<Record> records_of(const std::string& csv) {
    std::istringstream lines(csv);
    Words header;
    std::vector<Record> records;
    for (std::string line; std::getline(lines, line);) {
        const boost::tokenizer<boost::escaped_list_separator<char>> tokens(line);
        const Words cells(tokens.begin(), tokens.end());
        if (header.empty()) {
            header = cells;
            continue;
        }
        REQUIRE(cells.size() == header.size());
        Record& record = records.emplace_back();
        for (size_t at = 0; at < cells.size(); ++at) record[header[at]] = cells[at];
    }
    return records;
}

json named(const json& list, const std::string& name) {
    const auto found = std::find_if(list.begin(), list.end(), [&](const json& one) { return one["name"] == name; });
    REQUIRE(found != list.end());
    return *found;
}

TEST_CASE("text in a CSV file stays text") {
    CHECK(report::csv_row({"k<1, 2>", "a\"b", "=1+1", " @x", "-a;b", "+", "量\n化", "1.5", ""}) ==
          "\"k<1, 2>\",\"a\"\"b\",'=1+1,' @x,\"'-a;b\",'+,\"量\n化\",1.5,\n");
}

TEST_CASE_METHOD(Pump, "the vendor's tables and the summary agree with the report") {
    const CommandResult result = run("out", 2, 5);
    json launch = report("out")["launches"][0];
    CHECK(
        read("out/OpBasicInfo.csv") ==
        fmt::format("Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Device Id,Pid,Current Freq,Rated Freq,\n"
                    "pump,mix,{:.6f},2,4,0,NA,1650,1650,\n",
                    launch["time_us"].get<double>()));

    std::map<std::string, Record> cores;
    for (Record& row : records_of(read("out/PipeUtilization.csv"))) cores[row["block_id"] + row["sub_block_id"]] = row;
    CHECK(cores.size() == 6);
    const json core = named(launch["cores"], "core1.veccore1");
    CHECK(core["type"] == "vector");
    const double busy = named(core["pipes"], "MTE3")["busy_cycles"];
    Record& row = cores.at("1vector1");
    CHECK(row["aiv_total_cycles"] == core["cycles"].dump());
    CHECK(std::stod(row["aiv_mte3_ratio"]) == Approx(busy / core["cycles"].get<double>()));
    CHECK(std::stod(row["aiv_mte3_active_bw(GB/s)"]) == Approx(5 * 512 / busy * 1.65e9 / (1 << 30)));
    CHECK(row["aic_mte2_ratio"] == "NA");
    CHECK(std::stod(cores.at("1cube0")["aic_mte2_ratio"]) > 0);

    const std::string stem = "out/core1.veccore1/core1.veccore1";
    CHECK_THAT(read(stem + "_instr_exe.csv"),
               StartsWith("instr,addr,pipe,call_count,cycles,running_time(us),detail\n") &&
                   Contains("WAIT_FLAG,NA,MTE3,5,") && Contains("\"PIPE:MTE2,TRIGGERPIPE:MTE3,FLAGID:0\""));
    double stores = 0;
    for (Record& instruction : records_of(read(stem + "_instr_exe.csv"))) {
        if (instruction["pipe"] == "MTE3" && instruction["detail"].ends_with("pump.asc:15"))
            stores += std::stod(instruction["cycles"]);
    }
    CHECK(stores == busy);
    CHECK_THAT(read(stem + "_code_exe.csv"), StartsWith("code,call_count,cycles,running_time(us)\n") &&
                                                 Contains("pump.asc:15,5,") && !Contains("pump.asc:7,"));

    json& profile = launch["profile"];
    REQUIRE(!profile["advice"].empty());
    json& advice = profile["advice"][0];
    CHECK_THAT(result.err, Contains("pump is bound by " + profile["bound"]["resource"].get<std::string>()) &&
                               Contains(fmt::format("{}:{}: to save {:.0f}%", advice["file"].get<std::string>(),
                                                    advice["line"].dump(), 100 * advice["gain"].get<double>())));
}

TEST_CASE_METHOD(Pump, "the trace and the waveform show what the pipes did") {
    run("out", 1, 5, {"--vcd"});
    const json pipes = named(report("out")["launches"][0]["cores"], "core0.veccore0")["pipes"];
    const double busy = named(pipes, "MTE3")["busy_cycles"];

    json trace = json::parse(read("out/trace.json"));
    CHECK(trace["schemaVersion"] == 2);
    std::map<std::string, int> counts;
    double microseconds = 0;
    for (json& event : trace["traceEvents"]) {
        if (event["pid"] != "core0.veccore0") continue;
        ++counts[event["ph"].get<std::string>() + ' ' + event["tid"].get<std::string>()];
        if (event["ph"] == "X" && event["tid"] == "MTE3") microseconds += event["dur"].get<double>();
    }
    CHECK(microseconds == Approx(busy / 1650).margin(0.005));
    CHECK(counts["X SCALAR"] > 0);
    for (const char* kind : {"s MTE2", "f MTE3", "B MTE2", "E MTE2", "B MTE3", "E MTE3"}) CHECK(counts[kind] == 5);

    std::istringstream words(read("out/trace.vcd"));
    std::string code;
    double now = 0, picoseconds = 0;
    bool in_core = false, is_busy = false;
    for (std::string word, last; words >> word; last = word) {
        if (last == "module") in_core = word == "core0_veccore0";
        if (in_core && word == "MTE3_busy") code = last;
        if (word[0] == '#') {
            const double before = std::exchange(now, std::stod(word.substr(1)));
            picoseconds += is_busy ? now - before : 0;
        }
        if (word == '0' + code || word == '1' + code) is_busy = word[0] == '1';
    }
    CHECK(picoseconds == Approx(busy / 1650 * 1e6).margin(5));
    CHECK_THAT(read("out/trace.vcd"), Contains("\nb1111 l"));
}

TEST_CASE("a text stream keeps the order of pieces of any length") {
    std::ostringstream out, expected;
    {
        report::TextStream text(out);
        for (size_t length = 1; length < 1'000'000; length *= 3) {
            text << length << ':' << std::string(length, 'x');
            expected << length << ':' << std::string(length, 'x');
        }
    }
    CHECK((out.str() == expected.str()));
}

TEST_CASE("the files' checksum is CRC-32, however the bytes are split") {
    std::string bytes;
    for (size_t at = 0; at < 1000; ++at) bytes += static_cast<char>(at * at + at / 7);
    boost::crc_32_type expected;
    expected.process_bytes(bytes.data(), bytes.size());
    for (size_t split = 0; split < 40; ++split) {
        run::Crc32 crc;
        crc.add(bytes.substr(0, split));
        crc.add(bytes.substr(split));
        CHECK(crc.value() == expected.checksum());
    }
}

TEST_CASE_METHOD(Pump, "an earlier run's files go, and the user's stay") {
    run("out", 2, 1, {"--vcd"});
    CHECK(has("out/report.html"));
    write("out/core1.veccore0/notes.txt", "mine");
    write("out/PipeUtilization.csv", "edited");
    write("out/core9.veccore0/core9.veccore0_code_exe.csv", "the vendor's");
    CHECK_THAT(run("out", 1, 1, {"--no-profile"}).err, Contains("out/report.json") && !Contains("bound by"));
    std::set<std::string> left;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path() / "out"))
        left.insert(entry.path().filename());
    CHECK(left == std::set<std::string>{".davsim-files", "report.json", "core1.veccore0", "notes.txt",
                                        "PipeUtilization.csv", "core9.veccore0", "core9.veccore0_code_exe.csv"});

    write_case(1, "'${rounds}'", "512", "[matrix]\nrounds = [1, 2]");
    REQUIRE(davsim({"run", "c.toml", "--report", "out"}).status == 0);
    CHECK((has("out/2/trace.json") && !has("out/report.json")));
    run("out", 1, 1);
    CHECK(!has("out/2"));
    CHECK(davsim({"run", "c.toml", "--vcd"}).status == 2);
}

TEST_CASE_METHOD(Pump, "later launches have folders of their own, and repeats only a row") {
    REQUIRE(davsim({"run", "--report", "out", SCRIPTED_HOST, "open", "store=1", "store=1", "store=3"}).status == 0);
    std::vector<Record> rows = records_of(read("out/OpBasicInfo.csv"));
    REQUIRE(rows.size() == 3);
    CHECK(rows[1]["Op Type"] == "vector");
    CHECK(records_of(read("out/PipeUtilization.csv")).size() == 1);
    CHECK(records_of(read("out/launch2/PipeUtilization.csv")).size() == 3);
    CHECK(!has("out/launch1"));
}

TEST_CASE_METHOD(Pump, "on 96 cores the timeline is cut short, and the totals stay exact") {
    constexpr int kRounds = 120;
    CHECK_THAT(run("out", 32, kRounds, {"--set", "limits.advice_instructions=1000"}).err, !Contains("\r"));
    run("plain", 32, kRounds, {"--no-profile"});
    json launch = report("out")["launches"][0];
    REQUIRE(launch["cores"].size() == 96);
    for (json& core : launch["cores"]) {
        for (json& pipe : core["pipes"]) {
            uint64_t sum = pipe["busy_cycles"];
            for (const json& cycles : pipe["stalls"]) sum += cycles.get<uint64_t>();
            CHECK(sum == launch["cycles"]);
            pipe.erase("stalls");
            pipe.erase("bytes");
        }
    }
    uint64_t critical = 0;
    for (const json& part : launch["profile"]["critical_path"]) critical += part["cycles"].get<uint64_t>();
    CHECK(critical == launch["cycles"]);
    launch.erase("profile");
    launch.erase("simt_functions");
    CHECK((launch == report("plain")["launches"][0]));
    CHECK(read("out/trace.json").find("later events are left out") != std::string::npos);
    CHECK_THAT(read("out/core31.veccore1/core31.veccore1_code_exe.csv"),
               Contains(fmt::format("pump.asc:15,{},", kRounds)));
}

}  // namespace
}  // namespace davsim::test
