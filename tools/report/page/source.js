// The user's files, with the cycles of each line.

const LINE_FIGURES = [
    {key: 'critical', head: 'Critical', tone: 'bad', title: 'Cycles on the critical path'},
    {key: 'stalled', head: 'Stalled', tone: 'dim', title: 'Cycles that pipes waited, over all cores'},
    {key: 'busy', head: 'Busy', tone: 'plain', title: 'Cycles that pipes worked, over all cores'},
    {key: 'inner', head: 'In VF', tone: 'good',
        title: 'Cycles within the longest call of its vector function, or a mean call of its SIMT function'},
];

// A file's lines, each with its figures and the parts of its bar.
function figuredLines(source, launch) {
    const here = list => groups((list ?? []).filter(item => item.file === source.file), item => item.line);
    const totals = here(launch?.profile.lines), instructions = here(launch?.profile.instructions);
    const inVector = [...(launch?.vector_functions ?? []).map(each => here(each.longest_call?.lines)),
        ...(launch?.simt_functions ?? []).map(each =>
            here(each.lines.map(line => ({...line, cycles: line.cycles / each.calls}))))];
    const most = largest(launch?.profile.lines ?? [], line => line.cycles) || 1;
    return [...source.lines].map(([number, text]) => {
        const line = totals.get(number)?.[0] ?? {};
        return {
            number, text, critical: line.critical_cycles, stalled: line.stall_cycles, busy: line.cycles,
            inner: largest(inVector, call => sum(call.get(number) ?? [], each => each.cycles)),
            parts: [...groups(instructions.get(number) ?? [], instruction => instruction.pipe)].map(([pipe, own]) =>
                [sum(own, each => each.cycles) / most, solid(hueOf(pipe)), pipe]),
        };
    });
}

// Only the figures that the file has get a column. A narrow window shows the one that is `favoured`.
function listingOf(lines, figures, favoured) {
    const kind = figure => `number.figure${figure === favoured ? '.favoured' : ''}`;
    const hasBars = figures.some(({key}) => key === 'busy');
    return el('table',
        el('tr', figures.map(figure => set(el(`th.${kind(figure)}`, figure.head), {title: figure.title})),
            hasBars && el('th.figure'), el('th.number', 'Line'), el('th')),
        lines.map((line, at) => [
            line.number !== (lines[at - 1]?.number ?? 0) + 1 && el('tr', el('td.dim', '⋯')),
            set(el('tr.code', figures.map(figure =>
                el(`td.${kind(figure)}.${figure.tone}`, some(line[figure.key]))),
            hasBars && el('td.figure', bar(...line.parts)), el('td.number.dim', `${line.number}`),
            el('td.text', line.text)), {id: `line-${line.number}`})]));
}

function sourceSection(launch) {
    const byFile = groups(launch?.profile.lines ?? [], line => line.file);
    const weight = file => sum(byFile.get(file) ?? [], line => line.critical_cycles);
    const isEmpty = file => sources.get(file).lines.size === 0;
    const files = [...sources.keys()].sort((a, b) => isEmpty(a) - isEmpty(b) || weight(b) - weight(a));
    const choice = set(el('select', files.map(file => el('option', baseName(file)))), {ariaLabel: 'File'});
    const figureChoice = set(el('select.narrow'), {ariaLabel: 'Figure'});
    const path = el('span.dim.path'), note = el('p.warn');
    const listing = set(el('div.listing'), {tabIndex: 0, role: 'region', ariaLabel: 'Listing'});

    let shown;
    const open = (file, line, favourite = figureChoice.value) => {
        shown = {file, line};
        const source = sources.get(file), lines = figuredLines(source, launch);
        const figures = LINE_FIGURES.filter(({key}) => lines.some(each => each[key]));
        const favoured = figures.find(({key}) => key === favourite) ?? figures[0];
        figureChoice.replaceChildren(...figures.map(each => new Option(each.head, each.key, false, each === favoured)));
        figureChoice.hidden = figures.length < 2;
        choice.selectedIndex = files.indexOf(file);
        path.textContent = file;
        note.textContent = source.note ?? '';
        listing.hidden = lines.length === 0;
        listing.replaceChildren(listingOf(lines, figures, favoured));
        const row = listing.querySelector(`#line-${Math.trunc(line)}`);
        row?.classList.add('chosen');
        return row;
    };
    const centre = row => listing.scrollTop = row ? row.offsetTop - listing.clientHeight / 2 : 0;
    const hottest = file => byFile.get(file)?.toSorted((a, b) => b.critical_cycles - a.critical_cycles)[0].line;
    const restore = ({file, line, favourite, top}) => {
        open(file, line, favourite);
        listing.scrollTop = top;
    };
    const save = () => ({...shown, favourite: figureChoice.value, top: listing.scrollTop});
    choice.onchange = () => centre(open(files[choice.selectedIndex], hottest(files[choice.selectedIndex])));
    figureChoice.onchange = () => restore(save());
    const onArrival = asked => {
        if (!sources.has(asked.get('file'))) return;
        const row = open(asked.get('file'), Number(asked.get('line')));
        centre(row);
        if (row) set(row, {tabIndex: -1}).focus({preventScroll: true});
    };
    keepers.set('source', {save, restore});

    // It opens at what went wrong, or else at what takes longest.
    const suspect = [ownFrames(firstError?.sites[0]?.frames ?? [])[0], report.traces[0]?.steps[0]]
        .find(place => sources.get(place?.file)?.lines.has(place.line));
    const first = suspect ? open(suspect.file, suspect.line) : open(files[0], hottest(files[0]));
    return set(section('source', null, el('div.tools', el('h2', 'Source'), choice, figureChoice, path), note, listing),
        {onArrival, onAttached: () => centre(first)});
}
