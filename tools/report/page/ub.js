// A map of what the first vector core wrote to UB.

function ubSection(launch) {
    const {ub, instructions} = launch.profile;
    const capacity = figure('memory.ub'), reserved = figure('memory.ub_reserved');
    const hex = address => `0x${address.toString(16).padStart(5, '0')}`;
    const writer = range => instructions[range.instruction] ?? {name: '', pipe: '', line: 0};
    const map = el('div.map');
    const mark = (address, bytes, paint, describe) => {
        const part = set(painted(el('span'), paint),
            {onpointermove: event => tooltip(event, describe()), onpointerleave: () => tooltip()});
        set(part.style, {left: `${100 * address / capacity}%`, width: `${100 * bytes / capacity}%`});
        map.append(part);
    };
    const hatched = 'repeating-linear-gradient(135deg, var(--scalar) 0 1px, transparent 1px 4px)';
    mark(capacity - reserved, reserved, hatched, () => `${size(reserved)} reserved for spills and libraries`);
    for (const range of ub) {
        mark(range.address, range.bytes, solid(hueOf(writer(range).pipe)), () =>
            el('div', `${size(range.bytes)} at ${hex(range.address)}, first written by ${writer(range).name}`,
                quote(writer(range))));
    }
    const used = sum(ub, range => range.bytes);
    return section('ub', 'UB',
        el('p.dim', `The first vector core writes ${size(used)} of ${size(capacity)} (${percent(used / capacity)}).`),
        map, el('div.ticks.dim', [0, 1, 2, 3, 4, 5, 6, 7].map(part => el('span', size(capacity * part / 8)))),
        legend([solid('load'), 'copied in'], [solid('compute'), 'computed'], [solid('store'), 'from the cube'],
            [solid('scalar'), 'scalar'], [hatched, `reserved, ${size(reserved)}`]),
        shortened(ub, 8, list => table(['Address', '#Size', 'Pipe', '*First written by'], list.map(range =>
            [el('code', hex(range.address)), size(range.bytes), writer(range).pipe, quote(writer(range))]))));
}
