// The user's files, with the cycles of each line.

// Brings a line into view. The source section that is on the page sets this.
let showSource = () => {};

// The rows of a file's listing, by line.
function listingRows(source, launch) {
    const here = list => groups((list ?? []).filter(item => item.file === source.file), item => item.line);
    const totals = here(launch?.profile.lines), instructions = here(launch?.profile.instructions);
    const inVector = [...(launch?.vector_functions ?? []).map(each => here(each.longest_call?.lines)),
        ...(launch?.simt_functions ?? []).map(each =>
            here(each.lines.map(line => ({...line, cycles: line.cycles / each.calls}))))];
    const most = largest(launch?.profile.lines ?? [], line => line.cycles) || 1;
    const cell = (number, kind = '') => el(`td.number${kind}`, number ? whole(number) : '');
    const rows = new Map();
    for (const [number, text] of source.lines) {
        const line = totals.get(number)?.[0] ?? {};
        const byPipe = [...groups(instructions.get(number) ?? [], instruction => instruction.pipe)];
        if (number > 1 && !source.lines.has(number - 1)) rows.set(-number, el('tr', el('td.dim', '⋯')));
        rows.set(number, el('tr.code', cell(line.critical_cycles, '.bad'), cell(line.stall_cycles, '.dim'),
            cell(line.cycles), el('td', bar(...byPipe.map(([pipe, own]) =>
                [sum(own, each => each.cycles) / most, solid(hueOf(pipe)), pipe]))),
            cell(largest(inVector, call => sum(call.get(number) ?? [], each => each.cycles)), '.good'),
            cell(number, '.dim'), el('td.text', text)));
    }
    return rows;
}

function sourceSection(launch) {
    const lines = launch?.profile.lines ?? [], byFile = groups(lines, line => line.file);
    const weight = file => sum(byFile.get(file) ?? [], line => line.critical_cycles);
    const isEmpty = file => sources.get(file).lines.size === 0;
    const files = [...sources.keys()].sort((a, b) => isEmpty(a) - isEmpty(b) || weight(b) - weight(a));
    const choice = set(el('select', files.map(file => el('option', baseName(file)))), {ariaLabel: 'File'});
    const path = el('span.dim'), note = el('p.warn'), listing = el('div.listing');
    const heads = [['Critical', 'Cycles on the critical path'], ['Stalled', 'Cycles that pipes waited, over all cores'],
        ['Busy', 'Cycles that pipes worked, over all cores'], ['', ''],
        ['In VF', 'Cycles within the longest call of its vector function, or a mean call of its SIMT function'],
        ['Line', ''], ['', '']];

    const open = (file, line) => {
        const source = sources.get(file), rows = listingRows(source, launch);
        choice.selectedIndex = files.indexOf(file);
        path.textContent = file;
        note.textContent = source.note ?? '';
        listing.hidden = rows.size === 0;
        listing.replaceChildren(el('table',
            el('tr', heads.map(([head, title]) => set(el('th.number', head), {title}))), [...rows.values()]));
        const row = rows.get(line);
        row?.classList.add('chosen');
        requestAnimationFrame(() => listing.scrollTop = row ? row.offsetTop - listing.clientHeight / 2 : 0);
    };
    const openAtHottest = file =>
        open(file, byFile.get(file)?.toSorted((a, b) => b.critical_cycles - a.critical_cycles)[0].line);
    choice.onchange = () => openAtHottest(files[choice.selectedIndex]);
    openAtHottest(files[0]);

    const box = section('source', null, el('div.tools', el('h2', 'Source'), choice, path), note, listing);
    showSource = place => {
        open(place.file, place.line);
        box.scrollIntoView();
    };
    return box;
}
