// What was run and on which chip, how far to trust it, and what the page leaves out.

function aboutSection(launch) {
    const {name, figures} = report.config;
    const overrides = figures.filter(each => each.origin.startsWith('--set '));
    const leftOut = [...launch?.profile.left_out ?? [], ...report.left_out,
        ...report.sources.filter(source => source.note).map(source => `${baseName(source.file)}: ${source.note}`)];
    const lines = list => list.map(line => el('div', line));
    const libraries = [...new Set(report.launches.map(each => `${each.kernel}: ` +
        (Object.entries(each.libraries ?? {}).map(([library, from]) => `${library} (${from})`).join(' and ') ||
            'none')))];
    const rows = [
        ['Command', el('code', report.command.join(' '))],
        report.case?.variant_name && ['Variant', report.case.variant_name],
        ['Config', `${name}, in davsim ${report.davsim_version}`],
        libraries.length && ['Libraries', shortened(libraries, 10, lines)],
        ['Checks', report.checks.join(', ') || 'None.'],
        ['Overrides', overrides.length ? lines(overrides.map(each => el('code', each.origin))) : 'None.'],
        ['Known error', figure('chip.known_error')],
        ['Left out', leftOut.length ? shortened(leftOut, 10, lines) : 'Nothing.'],
    ];
    return section('about', 'About this run',
        el('dl', rows.filter(Boolean).map(([term, text]) => [el('dt.dim', term), el('dd', text)])),
        el('details', el('summary', `The config's ${counted(figures.length, 'figure')}`),
            table(['Key', 'Basis', '*Value'], figures.map(each =>
                [el('code', each.key), each.basis, `${each.value} ${each.unit}`]))));
}
