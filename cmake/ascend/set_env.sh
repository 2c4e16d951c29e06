# For scripts that source the toolkit's file of this name. It keeps the choice of libraries.
eval "$("$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../bin/davsim" env \
    ${DAVSIM_PTO:+--pto "$DAVSIM_PTO"} ${DAVSIM_ASCEND_C:+--ascend-c "$DAVSIM_ASCEND_C"})"
