davsim_pytest(operator_cases tests/tools/operator_case)
