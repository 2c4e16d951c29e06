// The least that any SystemC simulator takes to start.
#include <systemc>

int sc_main(int /*argc*/, char** /*argv*/) {
    sc_core::sc_start();
    return 0;
}
