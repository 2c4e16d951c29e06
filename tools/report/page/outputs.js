// A case's outputs against what it expects, with a map of each one that differs.

const elementName = (argument, index) => `${argument.name}[${index.join(', ')}]`;
const shellWord = word => /^[\w./,:=+@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

function traceCommand(argument, index) {
    const {file, variant, variant_name} = report.case;
    const options = ['--trace', `${argument.name}[${index}]`, ...variant_name ? ['--variant', `${variant}`] : []];
    return ['davsim', 'run', ...options, file.startsWith('-') ? `./${file}` : file].map(shellWord).join(' ');
}

function commandLine(command) {
    const text = el('code', command);
    const copy = button('Copy', 'Copy the command', () => {
        getSelection().selectAllChildren(text);  // which is all that a page without a clipboard can do
        navigator.clipboard?.writeText(command).then(() => copy.textContent = 'Copied', () => {});
    });
    return el('div.command', text, copy);
}

function toleranceOf(argument) {
    const limits = holder => ['rtol', 'atol', 'ulps'].filter(key => holder[key] !== null)
        .map(key => `${key} ${holder[key]}`).join(', ');
    return (limits(argument) || 'exact') + (argument.allowed ?
        `; a share of ${argument.allowed.share} within ${limits(argument.allowed) || 'any distance'}` : '');
}

const mismatchLine = (argument, {index, got, expected}) =>
    [el('code', elementName(argument, index)), `: got ${got}, expected ${expected}`];

// `one` is the mismatch to show, if the cell has any.
function describeCell(argument, map, cell, one) {
    const {first, last, rows, columns, elements} = map.extentOf(cell), count = map.wrong.get(cell)?.count ?? 0;
    const name = at => el('code', elementName(argument, at));
    const index = one?.index ?? first, link = linkToTrace('see its trace', elementName(argument, index));
    return el('div',
        elements > 1 && el('p', name(first), ' to ', name(last), rows > 1 && columns > 1 && ` (${rows} × ${columns})`,
            `: ${count ? whole(count) : 'none'} of ${whole(elements)} wrong`),
        one ? el('p', mismatchLine(argument, one)) : elements === 1 && el('p', name(first), ' is right'),
        el('p.dim', 'For where ', name(index), ' came from, ', link && [link, ', or '], 'run:'),
        commandLine(traceCommand(argument, index)));
}

function mapOf(argument) {
    const map = new MismatchMap(argument), panel = spoken(el('div.panel.cell'));
    let shown;
    const pick = (cell, one = map.wrong.get(cell)) => {
        shown = [cell, one];
        map.mark(cell);
        panel.replaceChildren(describeCell(argument, map, cell, one));
    };
    const pickElement = one => pick(map.cellOf(map.offsetOf(one.index)), one);
    const choice = (label, one) => button(label, `Pick ${elementName(argument, one.index)}`, () => pickElement(one));
    const picture = map.draw(pick);
    pickElement(argument.first[0]);
    keepers.set(`map of ${argument.name}`, {save: () => shown, restore: saved => pick(...saved)});
    return el('div.beside',
        el('div', picture, legend([solid('bad'), 'wrong; paler where only some are'], ['var(--rule)', 'right'],
            [null, 'Click a cell, or use the arrow keys, N and P.'])),
        el('div', panel, el('div.tools', el('span.dim', 'First'),
            argument.first.map(one => choice(`[${one.index.join(', ')}]`, one)),
            el('span.dim', 'Worst'), choice(`[${argument.worst.index.join(', ')}]`, argument.worst))));
}

function outputCard(argument) {
    const {name, elements, mismatches, passed, pattern, map} = argument;
    const outcome = mismatches ? `${whole(mismatches)} of ${counted(elements, 'element')} differ` +
        (passed ? ', as the case allows' : '') : `all ${counted(elements, 'element')} match`;
    return el('div.output',
        el('p', el('b', el('code', name)), ' ', el(passed ? 'span' : 'b.bad', outcome), pattern && `: ${pattern}`, ' ',
            el('span.dim', `· ${listed(map && `shape [${map.shape.join(', ')}]`, toleranceOf(argument))}`)),
        map ? mapOf(argument) : mismatches > 0 && el('p', 'The worst is ', mismatchLine(argument, argument.worst)));
}

const outputsSection = () => section('outputs', report.totals.mismatches ? 'Wrong data' : 'Outputs',
    report.case.arguments.map(outputCard));
