// What only the browser knows: its time zone, its colour scheme, and which panels are in sight.
(() => {
  const remember = (name, value) => {
    document.cookie = `draftdeck-${name}=${encodeURIComponent(value)}; path=/; max-age=31536000; samesite=lax`;
  };
  const language = location.pathname.split("/").filter(Boolean).pop();
  remember("language", language);
  remember("zone", Intl.DateTimeFormat().resolvedOptions().timeZone);

  const keptFilters = JSON.parse(sessionStorage.getItem("draftdeck-filters"));

  const applyChoices = () => {
    const scheme = localStorage.getItem("draftdeck-scheme");
    if (scheme) document.body.classList.toggle("dark", scheme === "dark");
    // The language decides which forms of the Han characters are drawn.
    document.documentElement.lang = language;
  };

  document.addEventListener("click", (event) => {
    if (!event.target.closest("#scheme")) return;
    localStorage.setItem("draftdeck-scheme", document.body.classList.contains("dark") ? "light" : "dark");
    applyChoices();
  });

  window.draftdeck = {
    ...window.draftdeck,
    keepFilters: (...values) => sessionStorage.setItem("draftdeck-filters", JSON.stringify(values)),
    keptFilters: () => keptFilters,

    live(element, seconds, refresh, choose) {
      applyChoices();
      let inSight = false;
      const tick = async () => {
        if (!inSight || document.hidden) return;
        // Asking first spares the visitor an error message at every tick while the server is away.
        const isUp = await fetch("../health").then((reply) => reply.ok, () => false);
        document.body.classList.toggle("offline", !isUp);
        if (isUp) refresh();
      };
      new ResizeObserver(() => {
        const appeared = !inSight && element.offsetWidth > 0;
        inSight = element.offsetWidth > 0;
        if (appeared) tick();
      }).observe(element);
      setInterval(tick, seconds * 1000);
      element.addEventListener("click", (event) => {
        const chosen = event.target.closest("[data-choice]");
        if (chosen) choose(chosen.dataset.choice);
      });
    },
  };
})();
