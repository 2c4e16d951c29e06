// Each vector function, and what limits its longest call.

const vectorName = each => [el('code', each.function), ' ', linkTo(each),
    each.callers.slice(0, 1).map(caller => [el('span.dim', ' from '), linkTo(caller)])];

function vectorLines(call) {
    const weight = line => line.cycles + line.bank_conflict_cycles;
    const lines = call.lines.toSorted((a, b) => weight(b) - weight(a)), most = largest(lines, line => line.cycles) || 1;
    return shortened(lines, 8, list => table(['#Cycles', '', '#Bank conflicts', '#Count', 'Instruction', '*Line'],
        list.map(line => [whole(line.cycles), bar([line.cycles / most, solid('compute')]),
            whole(line.bank_conflict_cycles), whole(line.count), el('code', line.name), quote(line)])));
}

function vectorSection(launch) {
    const functions = launch.vector_functions;
    const row = each => {
        const call = each.longest_call;
        return [vectorName(each), whole(each.calls), whole(each.fused_calls ?? 0), whole(each.cycles),
            each.instructions_per_cycle.toFixed(2), ...call ? [whole(call.cycles), call.limit,
                counted(call.bank_conflict_cycles, 'cycle'), whole(call.live_vector_registers),
                whole(call.live_predicate_registers), el(call.spills ? 'span.bad' : 'span', whole(call.spills))] :
                ['', el('span.dim', 'not analysed'), '', '', '', '']];
    };
    return section('vector', 'Vector functions', shortened(functions, 8, list => [
        table(['*Function', '#Calls', '#Fused', '#Cycles', '#IPC', '#Longest call', 'Its limit', '#Bank conflicts',
            '#Live vectors', '#Live predicates', '#Spills'], list.map(row)),
        list.filter(each => each.longest_call?.lines.length).map((each, at) => set(el('details',
            el('summary', 'By line: ', vectorName(each)),
            vectorLines(each.longest_call)), {open: at === 0}))]));
}
