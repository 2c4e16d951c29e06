#include "tests/tools/page/browser.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <utility>

namespace davsim::test {

Browser::Browser() {
    std::vector<std::string> words = {"chromium",
                                      "--headless",
                                      "--remote-debugging-pipe",
                                      "--disable-gpu",
                                      "--disable-quic",
                                      "--no-first-run",
                                      "--disable-background-networking",
                                      "--disable-component-update",
                                      "--disable-sync",
                                      "--disable-dev-shm-usage",
                                      "--window-size=1280,1200",
                                      "--user-data-dir=" + (folder_.path() / "profile").string()};
    if (geteuid() == 0) words.emplace_back("--no-sandbox");
    std::vector<char*> argv(words.size() + 1);
    for (size_t at = 0; at < words.size(); ++at) argv[at] = words[at].data();

    // Chromium reads descriptor 3 and writes 4.
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw std::system_error(errno, std::generic_category(), "socketpair");
    socket_ = ends[0];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], 3);
    posix_spawn_file_actions_adddup2(&actions, ends[1], 4);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, folder_.write("log", "").c_str(), O_WRONLY, 0);
    const int error = posix_spawnp(&process_, "chromium", &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error != 0) throw std::system_error(error, std::generic_category(), "chromium, which scripts/test installs");

    const Json target = call("Target.createTarget", {{"url", "about:blank"}})["targetId"];
    session_ = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}})["sessionId"];
    for (const char* method : {"Runtime.enable", "Log.enable", "Page.enable"}) call(method);
}

Browser::~Browser() {
    close(socket_);  // at which Chromium quits
    waitpid(process_, nullptr, 0);
}

Browser::Json Browser::receive() {
    while (received_.find('\0') == std::string::npos) {
        std::array<char, 4096> buffer{};
        const ssize_t count = read(socket_, buffer.data(), buffer.size());
        if (count <= 0) throw std::runtime_error("Chromium has gone:\n" + folder_.read("log"));
        received_.append(buffer.data(), count);
    }
    const size_t end = received_.find('\0');
    Json message = Json::parse(received_.substr(0, end));
    received_.erase(0, end + 1);

    const std::string event = message.value("method", "");
    if (event == "Page.loadEventFired") loaded_ = true;
    if (event == "Runtime.exceptionThrown" || event == "Runtime.consoleAPICalled" || event == "Log.entryAdded")
        complaints_.push_back(message["params"].dump());
    return message;
}

Browser::Json Browser::call(const std::string& method, const Json& parameters) {
    Json request = {{"id", ++last_id_}, {"method", method}, {"params", parameters}};
    if (!session_.empty()) request["sessionId"] = session_;
    const std::string text = request.dump() + '\0';
    send(socket_, text.data(), text.size(), MSG_NOSIGNAL);  // if it fails, so does receive()
    Json reply = receive();
    while (reply.value("id", 0) != last_id_) reply = receive();
    if (reply.contains("error") || reply["result"].contains("exceptionDetails"))
        throw std::runtime_error(request.dump() + " gave " + reply.dump());
    return reply["result"];
}

void Browser::open(const std::filesystem::path& file) {
    evaluate("0");  // so that the last page's load is not taken for this one's
    loaded_ = false;
    call("Page.navigate", {{"url", "file://" + file.string()}});
    while (!loaded_) receive();
}

Browser::Json Browser::evaluate(const std::string& expression) {
    const std::string painted = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))";
    return call("Runtime.evaluate", {{"expression", painted + ".then(() => " + expression + ")"},
                                     {"awaitPromise", true},
                                     {"returnByValue", true}})["result"]["value"];
}

std::vector<std::string> Browser::take_complaints() {
    evaluate("0");
    return std::exchange(complaints_, {});
}

}  // namespace davsim::test
