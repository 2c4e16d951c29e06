davsim_pytest(debugging tests/tools/debugging)
