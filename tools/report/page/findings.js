// What is wrong: the findings with their sites, and a case's comparison.

function siteOf(site) {
    const own = site.frames.filter(frame => !frame.library);
    const where = [site.core, site.pipe && `pipe ${site.pipe}`].filter(Boolean).join(', ');
    return el('div.site', el('div.dim', [site.note, where].filter(Boolean).join(' · ')),
        (own.length ? own : site.frames.slice(-1)).map(quote));
}

function findingCard(finding) {
    const isError = finding.severity === 'error';
    const facts = [finding.first_launch !== null && `first in launch ${finding.first_launch + 1}`,
        finding.count > 1 && `${whole(finding.count)} times`, finding.fatal && 'fatal',
        finding.suppressed_by && `suppressed by ${finding.suppressed_by.join(', ')}`];
    return el(isError ? 'div.finding.error' : 'div.finding',
        el('p', el(isError ? 'b.bad' : 'b.warn', `${finding.severity}: ${finding.kind}`), ' ',
            el('span.dim', facts.filter(Boolean).join(' · '))),
        el('p', finding.message), finding.sites.map(siteOf));
}

function comparisonTable(comparisons) {
    const limits = holder => ['rtol', 'atol', 'ulps'].filter(key => holder[key] !== null)
        .map(key => `${key} ${holder[key]}`).join(', ');
    const tolerance = argument => (limits(argument) || 'exact') + (argument.allowed ?
        `; a share of ${argument.allowed.share} within ${limits(argument.allowed) || 'any distance'}` : '');
    const worst = ({worst: one, mismatches, pattern}) => one && mismatches ?
        el('div.wraps', `at ${JSON.stringify(one.index)}, got ${one.got} and expected ${one.expected}. `, pattern) :
        '';
    return table(['Output', '#Elements', '#Wrong', 'Tolerance', '*Worst'], comparisons.map(argument => [
        el('code', argument.name), whole(argument.elements),
        el(argument.passed ? 'span' : 'span.bad', whole(argument.mismatches)),
        tolerance(argument), worst(argument)]));
}

function findingsSection() {
    const cards = findings => shortened(findings, 10, list => list.map(findingCard));
    return section('findings', 'Findings',
        report.case?.arguments.length > 0 && comparisonTable(report.case.arguments),
        report.totals.errors + report.totals.warnings ? cards(report.findings) :
            el('p.dim', report.cut_short ? 'The run was cut short, so the checks did not see all of it.' : 'No findings.'),
        report.suppressed.length > 0 &&
            el('details', el('summary', `${whole(report.totals.suppressed)} suppressed`), cards(report.suppressed)));
}
