// Each SIMT function, and where its warps spend their cycles.

// What a kind of access needs, against the least that its bytes could.
function excess(needed, least, noun) {
    if (!needed) return '';
    const times = needed / least;
    return set(el(times >= 2 ? 'span.bad' : times > 1.25 ? 'span.warn' : 'span.dim', `${times.toFixed(1)}×`),
        {title: `${counted(needed, ...noun)}, where ${whole(least)} would do`});
}

const SIMT_HEADS = ['#Instructions', '#Active threads', '#Uncoalesced', '#GM lines', '#Misses', '#UB passes',
    '#Collisions', '#Spills'];

function simtCells({instructions, divergent_instructions, active_share, gm, ub, atomic_collisions, spills}) {
    const active = set(el(active_share < 0.5 ? 'span.bad' : active_share < 0.9 ? 'span.warn' : 'span.dim',
        percent(active_share)), {title: `${counted(divergent_instructions, 'divergent instruction')}`});
    return [whole(instructions), instructions ? active : '',
        gm.accesses ?
            el(gm.uncoalesced ? 'span' : 'span.dim', `${whole(gm.uncoalesced)} of ${whole(gm.accesses)}`) : '',
        excess(gm.cache_lines, gm.least_cache_lines, ['line']),
        gm.cache_lines ? percent(gm.misses / gm.cache_lines) : '',
        excess(ub.passes, ub.least_passes, ['pass', 'passes']),
        some(atomic_collisions), spills ? el('span.bad', whole(spills)) : ''];
}

function simtLines(each) {
    const lines = each.lines.toSorted((a, b) => b.cycles - a.cycles), most = lines[0].warp_cycles || 1;
    return shortened(lines, 8, list => table(['#Cycles', '', ...SIMT_HEADS, '*Line'], list.map(line => [
        whole(line.cycles),
        bar([(line.warp_cycles - line.waiting_warp_cycles) / most, solid('compute'), 'issuing'],
            [line.waiting_warp_cycles / most, solid('load'), 'waiting']),
        ...simtCells(line), quote(line)])));
}

function simtSection(launch) {
    const name = each => [el('code', each.function), ' ', linkTo(each)];
    return section('simt', 'SIMT functions', shortened(launch.simt_functions, 8, list => [
        table(['Function', '#Calls', '#Threads', '#Cycles', ...SIMT_HEADS], list.map(each =>
            [el('div.name', name(each)), whole(each.calls), whole(each.threads), whole(each.cycles),
                ...simtCells(each)])),
        list.filter(each => each.lines.length).map((each, at) => set(el('details',
            el('summary', 'By line: ', name(each)), simtLines(each)), {open: at === 0}))]),
    legend([solid('compute'), 'issuing'], [solid('load'), 'waiting for a load or at a barrier'],
        [null, 'GM lines and UB passes are multiples of the least that the bytes need']));
}
