// Keeps the reader's place. The address says which launch, section and line are meant, so that it can be passed on.
// The history's entry has the rest of the view, for Back and reload.

const address = () => new URLSearchParams(location.hash.slice(1));

// The launch that is on the page, from 0.
let shownLaunch = null;

// `at` is a section's id. Its `onArrival` gets the other parts, such as a `file` and a `line`.
const addressOf = (parts, launch = shownLaunch) =>
    `#${new URLSearchParams({launch: launch + 1, ...parts})}`.replaceAll('%2F', '/');
const linkWithin = (label, parts, launch) => set(el('a', label), {href: addressOf(parts, launch)});

// What the sections on the page want kept, by name. `save` gives plain data, and `restore` takes it back.
const keepers = new Map();

// What the reader can unfold. One may bring others with it.
const folds = () => document.querySelectorAll('details, .shortened');

function unfold(opens) {
    opens.forEach((open, at) => {
        const fold = folds()[at];
        if (fold?.matches('details')) fold.open = open;
        else if (open && !fold?.open) fold?.showAll();
    });
}

const CONTROLS = 'a, button, input, select, summary, [tabindex]';

// A place is kept from its section's top, since those above may come back with another height.
function placeNow() {
    const top = [...document.querySelectorAll('section')].findLast(box => box.getBoundingClientRect().top <= 0);
    const focused = document.activeElement.closest('header, section');
    return {
        section: top?.id, offset: top ? -top.getBoundingClientRect().top : scrollY,
        focus: focused && [focused.id, [...focused.querySelectorAll(CONTROLS)].indexOf(document.activeElement)],
    };
}

function returnTo({section: id, offset, focus}) {
    const [within, index] = focus ?? [];
    document.getElementById(within)?.querySelectorAll(CONTROLS)[index]?.focus({preventScroll: true});
    scrollTo(0, offset + (id ? scrollY + document.getElementById(id).getBoundingClientRect().top : 0));
}

let saveTimer;

function saveView() {
    clearTimeout(saveTimer);
    const parts = Object.fromEntries([...keepers].map(([name, {save}]) => [name, save()]));
    const opens = [...folds()].map(fold => Boolean(fold.open));
    history.replaceState({fingerprint: report.fingerprint, parts, opens, place: placeNow()}, '');
}

// Browsers limit how often a page may write to the history.
function saveViewSoon() {
    clearTimeout(saveTimer);
    saveTimer = setTimeout(saveView, 300);
}

// Brings a section into view, and the keyboard with it.
function enter(box) {
    box.scrollIntoView();
    set(box, {tabIndex: -1}).focus({preventScroll: true});
}

// Makes the page show what the address and the history's entry say.
function follow() {
    clearTimeout(saveTimer);
    // After another run, a reload finds other data in the same file. Only the place still means something then.
    const asked = address(), view = history.state, isOfThisRun = view?.fingerprint === report.fingerprint;
    const launch = launchNumbered(Number(asked.get('launch')));
    if (launch !== shownLaunch) {
        shownLaunch = launch;
        keepers.clear();
        showLaunch(launch);
    }
    if (isOfThisRun) {
        keepers.forEach(({restore}, name) => restore(view.parts[name]));
        unfold(view.opens);
    }
    if (view && (!view.place.section || document.getElementById(view.place.section))) return returnTo(view.place);

    const box = document.getElementById(asked.get('at') ?? location.hash.slice(1));
    if (box?.matches('section')) enter(box);
    box?.onArrival?.(asked);
    saveView();
}

// Goes to an address within the page, as a step that Back undoes.
function goTo(target) {
    saveView();
    history.pushState(null, '', target);
    follow();
}

function startNavigation() {
    history.scrollRestoration = 'manual';
    addEventListener('popstate', follow);
    addEventListener('beforeunload', saveView);
    for (const kind of ['scroll', 'keyup', 'pointerup', 'wheel']) addEventListener(kind, saveViewSoon, true);
    addEventListener('click', event => {
        const link = event.target.closest('a[href^="#"]');
        if (!link || isChord(event) || event.shiftKey) return;
        event.preventDefault();
        goTo(link.hash);
    });
    follow();
}
