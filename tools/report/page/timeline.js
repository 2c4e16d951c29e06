// The timeline's section, and what its pointer, wheel and keys do. In passing it takes neither wheel nor focus.

function handlePointer(canvas, view) {
    const {picture} = view;
    const point = (target, event) => {
        const hasChanged = target.span !== picture.pointed.span || target.arrow !== picture.pointed.arrow;
        picture.pointed = target;
        if (hasChanged) view.onChange(false);
        canvas.style.cursor = target.span || target.arrow || (target.core && !target.lane) ? 'pointer' : 'default';
        tooltip(event, describeTarget(view.timeline, target));
    };
    let drag = null;
    canvas.onpointerdown = event => {
        if (event.button !== 0) return;
        drag = {x: event.clientX, from: picture.from, moved: false};
        canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = event => {
        if (!drag || !(drag.moved ||= Math.abs(event.clientX - drag.x) > 3)) {
            return point(picture.find(event.offsetX, event.offsetY), event);
        }
        point({});
        view.show(drag.from - (event.clientX - drag.x) / picture.scale);
    };
    canvas.onpointerleave = () => point({});
    canvas.onpointercancel = () => drag = null;
    canvas.onpointerup = event => {
        const clicked = drag && !drag.moved, target = picture.find(event.offsetX, event.offsetY);
        drag = null;
        if (!clicked) return;
        point({});
        if (target.core && !target.lane) view.setOpen(target.core, !target.core.open);
        else view.pick(target);
    };

    // Browsers report a pinch as the wheel with Ctrl.
    canvas.addEventListener('wheel', event => {
        const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30, zooms = event.ctrlKey || event.metaKey;
        const sideways = event.shiftKey ? event.deltaX || event.deltaY :
            Math.abs(event.deltaX) > Math.abs(event.deltaY) && event.deltaX;
        point({});
        if (!zooms && !(sideways && view.length < view.timeline.total)) return;
        event.preventDefault();
        if (zooms) view.zoom(Math.exp(-event.deltaY * unit / 400), picture.cycleAt(Math.max(GUTTER, event.offsetX)));
        else view.pan(sideways * unit / picture.width);
    }, {passive: false});
}

// Scrolls the page until the picked row is clear of the window's top and of the panel.
function revealRow(picture, panel) {
    const row = picture.rowOf(picture.picked);
    if (!row) return;
    const top = picture.canvas.getBoundingClientRect().top + row.top;
    scrollBy(0, Math.min(0, top - RULER) || Math.max(0, top + row.height + panel.offsetHeight - innerHeight));
}

function handleKeys(canvas, view, panel) {
    const moves = keyHandler({
        arrowup: () => view.stepRow(-1), arrowdown: () => view.stepRow(1),
        arrowleft: () => view.stepSpan(-1), arrowright: () => view.stepSpan(1),
        home: () => view.stepSpan(-Infinity), end: () => view.stepSpan(Infinity),
        f: () => view.follow(), escape: () => view.pick({}),
    });
    const opens = keyHandler({
        'enter| ': () => {
            const {core, lane} = view.picture.picked;
            if (core && !lane) view.setOpen(core, !core.open);
            else panel.querySelector('a')?.click();
        },
    });
    canvas.onkeydown = event => {
        moves(event);
        if (event.defaultPrevented) revealRow(view.picture, panel);
        else opens(event);
    };
}

function timelineLegend({completed, critical, marks, lanes}) {
    return legend(...[[solid('scalar'), 'scalar'], [solid('load'), 'copy in'], [solid('feed'), 'copy to L0'],
        [solid('compute'), 'compute'], [solid('store'), 'copy out'], [faint('scalar'), 'waiting'],
        completed && [solid('bad'), critical.length ? 'critical path' : 'critical path (too long to mark)'],
        [null, '•→ flag, from set to wait'],
        lanes.some(lane => lane.untaken.length) && [null, [el('i.untaken'), 'a set that no wait took']],
        (marks.length || !completed) && [null, [el('i.framed'), completed ? 'finding' : 'finding, or endless wait']],
        lanes.some(lane => lane.spans_end !== null) && [null, '▃▆ how busy, where cut']].filter(Boolean));
}

function timelineSection(launch) {
    const canvas = set(el('canvas'), {tabIndex: 0, role: 'application', ariaLabel: 'Timeline of each core and pipe'});
    const timeline = new Timeline(launch), picture = new Picture(canvas, timeline);
    const range = set(el('span.dim.end'), {id: 'range'}), crowded = el('span', 'Zoom in for all flags.');
    const panel = set(spoken(el('div.panel')), {id: 'picked'});

    const toggles = new Map();
    const toggle = (key, label) => {
        const onchange = () => {
            picture.shows[key] = toggles.get(key).checked;
            view.pick(picture.picked);
        };
        toggles.set(key, set(el('input'), {type: 'checkbox', onchange}));
        return el('label', toggles.get(key), label);
    };
    // For buttons, which hand the keyboard over to the timeline.
    const moveBy = move => span => {
        move(span);
        canvas.focus({preventScroll: true});
        revealRow(picture, panel);
    };
    const reach = moveBy(span => view.reach(span)), approach = moveBy(span => view.approach(span));

    let pending = false;
    const repaint = () => {
        if (pending) return;
        pending = true;
        requestAnimationFrame(() => {
            pending = false;
            crowded.hidden = !picture.paint();
        });
    };
    const view = new View(picture, hasPicked => {
        range.textContent = `cycles ${whole(picture.from)} to ${whole(picture.to)}`;
        canvas.style.height = `${picture.height}px`;
        for (const [key, box] of toggles) box.checked = picture.shows[key];
        if (hasPicked) panel.replaceChildren(describeTarget(timeline, picture.picked, reach) ?? timelineHelp());
        repaint();
    });
    handlePointer(canvas, view);
    handleKeys(canvas, view, panel);
    new ResizeObserver(repaint).observe(canvas);
    matchMedia('(prefers-color-scheme: dark)').onchange = repaint;
    keepers.set('timeline', {save: () => view.save(), restore: saved => view.restore(saved)});

    const keyLine = timelineLegend(timeline);
    keyLine.append(crowded);
    const box = section('timeline', null,
        el('div.tools', el('h2', 'Timeline'), button('+', 'Zoom in', () => view.zoom(2)),
            button('−', 'Zoom out', () => view.zoom(0.5)), button('Fit', 'Show the whole launch', () => view.fit()),
            toggle('flags', 'Flags'), launch.completed && toggle('critical', 'Critical path'),
            timeline.cores.length > picture.fewCores.length && toggle('allCores', `All ${timeline.cores.length} cores`),
            range),
        markList(timeline, approach), el('div', canvas, keyLine, panel),
        !launch.completed && lastStates(timeline, approach));
    box.onkeydown = keyHandler({
        'w|+|=': () => view.zoom(1.5), 's|-': () => view.zoom(1 / 1.5), 0: () => view.fit(),
        a: () => view.pan(-0.15), d: () => view.pan(0.15),
    });
    view.pick({});
    return box;
}
