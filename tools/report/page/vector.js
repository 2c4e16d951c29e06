// Each vector function, and what limits its longest call.

const vectorPlace = each =>
    [linkTo(each), each.callers.slice(0, 1).map(caller => [' ', el('span.dim', 'from ', linkTo(caller))])];

function vectorLines(call) {
    const weight = line => line.cycles + line.bank_conflict_cycles;
    const lines = call.lines.toSorted((a, b) => weight(b) - weight(a)), most = largest(lines, line => line.cycles) || 1;
    return shortened(lines, 8, list => table(['#Cycles', '', '#Bank conflicts', '#Count', 'Instruction', '*Line'],
        list.map(line => [whole(line.cycles), bar([line.cycles / most, solid('compute')]),
            some(line.bank_conflict_cycles), whole(line.count), el('code', line.name), quote(line)])));
}

function vectorSection(launch) {
    const functions = launch.vector_functions;
    const row = each => {
        const call = each.longest_call;
        return [el('div.name', el('code', each.name), el('div', vectorPlace(each))),
            whole(each.critical_cycles), whole(each.cycles), whole(each.calls), some(each.fused_calls),
            each.instructions_per_cycle.toFixed(2), ...call ? [whole(call.cycles), el('div.wraps', call.limit),
                some(call.bank_conflict_cycles), whole(call.live_vector_registers),
                whole(call.live_predicate_registers), call.spills ? el('span.bad', whole(call.spills)) : ''] :
                ['', el('span.dim', 'not analysed'), '', '', '', '']];
    };
    return section('vector', 'Vector functions',
        el('p.dim', 'Ranked by their cycles on the critical path. That is one chain through the launch, so most of ' +
            'a function\'s cycles on all cores lie beside it.'),
        shortened(functions, 8, list => [
            table(['Function', '#Critical cycles', '#Cycles on all cores', '#Calls', '#Fused', '#IPC', '#Longest call',
                'Its limit', '#Cycles of bank conflicts', '#Live vectors', '#Live predicates', '#Spills'],
            list.map(row)),
            list.filter(each => each.longest_call?.lines.length).map((each, at) => set(el('details',
                el('summary', 'By line: ', el('code', each.name), ' ', vectorPlace(each)),
                vectorLines(each.longest_call)), {open: at === 0}))]));
}
