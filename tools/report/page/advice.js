// What to change for speed. Beside a failure it is no good news, so there it is folded away and has no colour.

function adviceCard(advice) {
    return el('div.advice',
        el('div', el(isWrong ? 'strong' : 'strong.good', `−${(100 * advice.gain).toFixed(1)}%`),
            el('span.dim', `to about ${whole(advice.predicted_cycles)}`)),
        el('div', el('p', advice.message), quoteWithCallers(advice)));
}

function adviceSection(launch) {
    const {advice} = launch.profile, cards = shortened(advice, 3, list => list.map(adviceCard));
    if (!advice.length) {
        return !isWrong && section('advice', null, el('p.dim', 'davsim has no advice for this launch.'));
    }
    if (isWrong) {
        const summary = `${counted(advice.length, 'piece')} of advice on speed, for when the results are right`;
        return section('advice', null, el('details', el('summary.dim', summary), cards));
    }
    return section('advice', null, el('p.dim', 'Advice, with the cycles predicted for each change alone'), cards);
}
