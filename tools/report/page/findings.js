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
    const tolerance = argument => ['rtol', 'atol', 'ulps'].filter(key => argument[key] !== null)
        .map(key => `${key} ${argument[key]}`).join(', ') || 'exact';
    const worst = ({worst: one, mismatches, pattern}) => one && mismatches ?
        el('div.wraps', `at ${JSON.stringify(one.index)}, got ${one.got} and expected ${one.expected}. `, pattern) :
        '';
    return table(['Output', '#Elements', '#Wrong', 'Tolerance', '*Worst'], comparisons.map(argument => [
        el('code', argument.name), whole(argument.elements),
        el(argument.mismatches ? 'span.bad' : 'span', whole(argument.mismatches)),
        tolerance(argument), worst(argument)]));
}

function findingsSection() {
    const cards = findings => shortened(findings, 10, list => list.map(findingCard));
    return section('findings', 'Findings',
        report.case?.arguments.length > 0 && comparisonTable(report.case.arguments),
        report.totals.errors + report.totals.warnings ? cards(report.findings) : el('p.dim', 'No findings.'),
        report.suppressed.length > 0 &&
            el('details', el('summary', `${whole(report.totals.suppressed)} suppressed`), cards(report.suppressed)));
}
