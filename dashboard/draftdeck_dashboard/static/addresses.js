// Keeps the address, `#TAB` or `#TAB/PLACE`, and the page in step, so that Back, a reload and a link all find the place.
(() => {
  const lastPlaces = {};
  let firstTab;

  const address = () => {
    const [tab, ...place] = location.hash.slice(1).split("/");
    return { tab: tab in lastPlaces ? tab : firstTab, place: place.join("/") };
  };

  // The panels around it arrive one by one, so it is kept in sight until the visitor takes over.
  const reveal = (id) => {
    const watcher = new ResizeObserver(() => document.getElementById(id)?.scrollIntoView({ block: "nearest" }));
    watcher.observe(document.querySelector(".tabs"));
    for (const name of ["wheel", "pointerdown", "keydown"]) addEventListener(name, () => watcher.disconnect(), { once: true });
  };

  document.addEventListener("click", (event) => {
    const link = event.target.closest("[data-address]");
    if (link) location.hash = link.dataset.address;
    if (link && !link.closest("#workbench")) scrollTo(0, 0);
    if (link?.dataset.reveal) reveal(link.dataset.reveal);
    const otherLanguage = event.target.closest("#switches a");
    if (otherLanguage) otherLanguage.hash = location.hash;
  });

  window.draftdeck = {
    ...window.draftdeck,
    address,

    followAddress(tabs, onChange) {
      [firstTab] = tabs;
      for (const tab of tabs) lastPlaces[tab] = "";
      const follow = () => {
        const { tab, place } = address();
        lastPlaces[tab] = place;
        onChange();
      };
      addEventListener("hashchange", follow);
      follow();
    },

    placeOf: (tab) => lastPlaces[tab],

    // A tab opens where it was left.
    enterTab(tab) {
      if (tab !== address().tab) location.hash = lastPlaces[tab] ? `${tab}/${lastPlaces[tab]}` : tab;
    },

    // Without `isStep`, Back passes over the place that is left.
    movePlace(tab, place, isStep) {
      lastPlaces[tab] = place;
      if (tab === address().tab) location[isStep ? "assign" : "replace"](`#${tab}${place && "/"}${place}`);
    },
  };
})();
