// What an operator's tiling chose.

function operatorSection() {
    const {name, key, blocks, workspace, tiling_bytes: bytes, tiling, overridden} = report.operator;
    const marked = (what, text) => overridden.includes(what) ? el('span.warn', `${text} (overridden)`) : text;
    const field = ([label, value]) => el('div', set(el('code.dim', label), {title: label}),
        set(el('code', marked(`tiling.${label}`, value)), {title: value}));
    return section('operator', `Operator ${name}`,
        blocks === 0 ? el('p', 'It has nothing to do, and launches no block.') :
            el('p', marked('key', `Key ${key}`), ', ', marked('blocks', counted(blocks, 'block')),
                `, ${size(workspace)} of workspace and ${size(bytes)} of tiling data.`),
        tiling.length > 0 && shortened(tiling, 24, list => el('div.fields', list.map(field))));
}
