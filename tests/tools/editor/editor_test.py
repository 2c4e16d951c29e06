"""`davsim editor`, judged by what a real clangd then says over the language server protocol."""

import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

DAVSIM = os.environ["DAVSIM"]
CLANGD = os.environ.get("CLANGD", "clangd-19")

SOUND = """\
#include <acl/acl.h>
#include <cstdio>
#include <stdexcept>
#include <vector>
#include "kernel_operator.h"

struct Refusal : std::exception { const char* what() const noexcept override { return "no"; } };
[aicore] inline half twice(half x) { return x + x; }
inline [aicore] bfloat16_t next(bfloat16_t x) { return x + bfloat16_t(1); }

template <typename T>
__global__ __vector__ void copy(__gm__ T* x, uint32_t count) {
    AscendC::GlobalTensor<T> source;
    source.SetGlobalBuffer(x);
    AscendC::DataCopy(AscendC::LocalTensor<T>(AscendC::TPosition::VECIN, 0, 64), source, count);
}
extern "C" __global__ __cube__ void cube() { __cbuf__ half tile[64]; printf("%p", tile); }
__global__ __aicore__ void mixed(GM_ADDR x) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
    AscendC::TPipe pipe;
    if ASCEND_IS_AIC { pipe.Reset(); } else { *x = 1; }
}

void launch(float* x, uint8_t* bytes, aclrtStream stream) {
    std::vector<std::vector<std::vector<int>>> nested(1);
    copy<<<nested.size(), nullptr, stream>>>(x, 64);
    copy<float><<<1, 0, stream>>>(x, 64);
    cube<<<1>>>();
    mixed<<<2, nullptr, stream>>>(bytes);
}
"""

MISTAKES = """\
__global__ __vector__ void kernel(__gm__ float* x) {
    __ubuf__ float* tile = x;  // wrong
    pipe_barrier(PIPE_NONE_SUCH);  // wrong
    get_block_idx(1);  // wrong
}
void launch(float* x) {
    kernel<<<1, nullptr, nullptr>>>(x);
    kernel<<<1, nullptr, nullptr>>>(x, 1);  // wrong
    kernel<<<blocks, nullptr, nullptr>>>(x);  // wrong
    kernel<<<1, nullptr, 1.5>>>(x);  // wrong
    launch<<<1, nullptr, nullptr>>>(x);  // wrong
    kernel(x);  // wrong
}
"""

HOST = "using half = short;\n#ifdef __CCE__\n#error this is no kernel\n#endif\n"


class Clangd:
    """One server, which reads files that exist only in the editor."""

    def __init__(self, folder):
        self.folder = folder
        self.server = subprocess.Popen(
            [CLANGD, "--background-index=false", "--log=error"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            env={**os.environ, "XDG_CONFIG_HOME": str(folder / "no-settings")})
        self.request("initialize", {"rootUri": folder.as_uri(), "capabilities": {}})

    def close(self):
        self.server.kill()
        self.server.communicate()

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def messages(self):
        while header := self.server.stdout.readline():
            self.server.stdout.readline()
            yield json.loads(self.server.stdout.read(int(header.split()[1])))

    def request(self, method, params):
        self.send(id=method, method=method, params=params)
        return next(message["result"] for message in self.messages() if message.get("id") == method)

    def open(self, name, text):
        """Returns each error and warning, as its line's text and its message."""
        uri = (self.folder / name).as_uri()
        document = {"uri": uri, "languageId": "cpp", "text": text}
        self.send(method="textDocument/didOpen", params={"textDocument": document})
        reports = (message["params"] for message in self.messages() if "diagnostics" in message.get("params", {}))
        found = next(report["diagnostics"] for report in reports if report["uri"].endswith("/" + name))
        lines = text.splitlines()
        return [(lines[each["range"]["start"]["line"]], each["message"]) for each in found if each["severity"] <= 2]

    def complete(self, name, text, after):
        lines = text[: text.index(after) + len(after)].split("\n")
        place = {"textDocument": {"uri": (self.folder / name).as_uri()},
                 "position": {"line": len(lines) - 1, "character": len(lines[-1])}}
        # A namespace's names come from an index, which clangd fills in the background.
        for _ in range(100):
            if items := self.request("textDocument/completion", place)["items"]:
                break
            time.sleep(0.5)
        return {item["filterText"] for item in items}


class EditorTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix='a "b", #ü '))).resolve()
        self.settings = self.folder / ".clangd"

    def davsim(self, *words):
        return subprocess.run([DAVSIM, *words], cwd=self.folder, capture_output=True, text=True)

    def set_up(self, *flags):
        result = self.davsim("editor", *flags)
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def start(self):
        clangd = Clangd(self.folder)
        self.addCleanup(clangd.close)
        return clangd

    def test_sound_kernels_have_completion_and_no_errors(self):
        (self.folder / "sound.asc").write_text(SOUND)
        self.assertEqual(self.davsim("cc", "-w", "-fsyntax-only", "sound.asc").returncode, 0)
        self.set_up()
        clangd = self.start()
        self.assertEqual(clangd.open("sound.asc", SOUND), [])
        self.assertIn("InitBuffer", clangd.complete("sound.asc", SOUND, "{ pipe."))
        self.assertIn("DataCopyPad", clangd.complete("sound.asc", SOUND, "AscendC::DataCo"))
        self.assertIn("stream", clangd.complete("sound.asc", SOUND, "<<<1, 0, str"))

    def test_mistakes_are_shown(self):
        self.set_up()
        lines = {line for line, _ in self.start().open("mistakes.cce", MISTAKES)}
        self.assertEqual(lines, {line for line in MISTAKES.splitlines() if line.endswith("// wrong")})

    def test_flags_and_the_users_own_settings_apply(self):
        (self.folder / "include").mkdir()
        (self.folder / "include/step.h").write_text("constexpr int kStep = 1;")
        (self.folder / "main.cpp").write_text(HOST)
        self.settings.write_text("CompileFlags:\n  Add: [-DBEFORE=1]")
        self.set_up("-Iinclude", "-DTILE=8", "--cce-aicore-arch=dav-c310-cube", "-xc++", "main.cpp", "-o", "main")
        self.settings.write_text(self.settings.read_text() + "CompileFlags:\n  Add: [-DAFTER=1]\n")
        clangd = self.start()
        header = '#pragma once\n#include "step.h"\n__gm__ int* sums[kStep + TILE + BEFORE + AFTER + __DAV_CUBE__];\n'
        self.assertEqual(clangd.open("kernel.h", header), [])
        self.assertEqual(clangd.open("main.cpp", '#include "acl/acl.h"\n' + HOST), [])

    def test_a_build_decides_what_each_source_is(self):
        commands = {
            "cube.cpp": "bisheng -DTILE=8 -std=c++20 --cce-aicore-arch=dav-c310-cube -mllvm -cce-aicore-addr-transform "
                        "-Xhost-start -Xhost-end --cce-fatobj-link -dc -xcce",
            "own.cpp": "g++",
            "plain.cpp": "bisheng -xc++",
        }
        (self.folder / "build").mkdir()
        (self.folder / "build/compile_commands.json").write_text(json.dumps([
            {"directory": str(self.folder / "build"), "file": f"../{name}", "command": f"{command} -c ../{name}"}
            for name, command in commands.items()]))
        self.set_up()
        clangd = self.start()
        cube = "#ifdef __DAV_VEC__\n#error\n#endif\nconstinit __gm__ int* sums[TILE + __DAV_CUBE__];\n"
        self.assertEqual(clangd.open("cube.cpp", cube), [])
        self.assertEqual(clangd.open("own.cpp", HOST), [])
        self.assertEqual(clangd.open("plain.cpp", "#include <acl/acl.h>\n" + HOST), [])

    def test_only_its_own_section_is_replaced(self):
        before, after = b"\xef\xbb\xbf# mine\r\nIndex:\r\n  Background: Skip\r\n", b"Hover:\n  ShowAKA: Yes\n"
        self.settings.write_bytes(before)
        self.set_up("-DOLD")
        first = self.settings.read_bytes()
        self.assertTrue(first.startswith(before))
        self.settings.write_bytes(first + after)
        self.set_up("-DNEW")
        self.assertEqual(self.settings.read_bytes(), first.replace(b'"OLD"', b'"NEW"') + after)

    def test_bad_input_changes_nothing(self):
        self.set_up()
        cut = self.settings.read_text().split("# End")[0] + "Hover:\n  ShowAKA: Yes\n"
        for text, flags, cause in [
            (cut, [], "do not pair up"),
            ("", ["src"], "'src' is not a source"),
            ("", ["--npu-arch=dav-2201"], "only the Ascend 950"),
            ("", ["--no-such-flag"], "--no-such-flag"),
        ]:
            with self.subTest(cause):
                self.settings.write_text(text)
                result = self.davsim("editor", *flags)
                self.assertEqual((result.returncode, self.settings.read_text()), (2, text))
                self.assertIn(cause, result.stderr)


if __name__ == "__main__":
    unittest.main()
