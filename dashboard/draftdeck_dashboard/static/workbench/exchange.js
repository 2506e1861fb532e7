// The workbench's side of the exchange: it hands over what is typed and pressed, and shows the page that comes back.
(() => {
  const UNSENT = "draftdeck-unsent";
  const SEEN = "draftdeck-seen";
  const SECONDS = { typing: 0.3, busy: 0.7, offline: 2, idle: 10 };

  // What was typed and is not saved yet, by place. It outlives a reload, which Gradio makes after a lost connection.
  const unsent = JSON.parse(sessionStorage.getItem(UNSENT) ?? "{}");
  // For each of those fields, what it held before. By that the server tells another window's typing from this one's.
  const seen = JSON.parse(sessionStorage.getItem(SEEN) ?? "{}");
  function storeUnsent() {
    sessionStorage.setItem(UNSENT, JSON.stringify(unsent));
    sessionStorage.setItem(SEEN, JSON.stringify(seen));
  }
  const here = () => draftdeck.placeOf("make") ?? "";
  const isOpen = () => draftdeck.address().tab === "make";

  // Changes only the part that differs, so that the caret stays where it is.
  function fill(field, text) {
    if (field !== document.activeElement || !field.setRangeText) return void (field.value = text);
    const old = field.value;
    const most = Math.min(old.length, text.length);
    let [head, tail] = [0, 0];
    while (head < most && old[head] === text[head]) head++;
    while (head + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    field.setRangeText(text.slice(head, text.length - tail), head, old.length - tail, "preserve");
  }

  function workbench(element, call, setHtml) {
    let shown = { place: here(), version: 0, html: "" };
    let refusal = "";
    let isActing = false;
    let isUnsaved = false;
    // What each field on show held when it was last drawn or saved.
    let agreed = {};
    let timer;
    // One call at a time, so that an older answer never lands on a newer one.
    let line = Promise.resolve();
    const inTurn = (work) => (line = line.then(() => work()).catch(console.error));

    function askIn(seconds) {
      clearTimeout(timer);
      timer = setTimeout(() => {
        if (Object.keys(unsent).length || (isOpen() && !document.hidden)) inTurn(exchange);
        else askIn(SECONDS.offline);
      }, seconds * 1000);
    }

    // Returns the answer, or nothing if the server is away.
    async function exchange(action = "") {
      for (const place of Object.keys(unsent)) {
        if (place !== here() && !(await send(place))) return;
      }
      return send(here(), action);
    }

    async function send(place, action = "") {
      const fields = { ...unsent[place] };
      const version = place.split("/")[0] === shown.place.split("/")[0] ? shown.version : 0;
      const known = structuredClone(seen[place] ?? {});
      // It may arrive even if no answer comes back.
      for (const [name, texts] of Object.entries(seen[place] ?? {})) texts[1] ??= fields[name];
      storeUnsent();
      const answer = await call({ place, version, fields, seen: known, action });
      element.classList.toggle("is-offline", !answer);
      if (answer && (answer.refusal || isUnsaved)) refuse(answer.refusal);
      if (answer) isUnsaved = !answer.is_saved && !action;
      if (!answer?.is_saved) return askIn(SECONDS.offline);

      const typedSince = Object.entries(unsent[place] ?? {}).filter(([name, value]) => value !== fields[name]);
      const seenSince = typedSince.map(([name]) => [name, name in fields ? [fields[name]] : seen[place]?.[name] ?? []]);
      delete unsent[place];
      delete seen[place];
      if (typedSince.length) [unsent[answer.place], seen[answer.place]] = [typedSince, seenSince].map(Object.fromEntries);
      storeUnsent();
      if (shown.place === place) Object.assign(agreed, fields);
      if (shown.place === place) shown.place = answer.place;
      const isWanted = place === here();
      if (isWanted && answer.place !== place) draftdeck.movePlace("make", answer.place, isStep(place, answer, action));
      // A page that was drawn before the last key was pressed would take that key back.
      const isTyping = Object.keys(unsent).length > 0;
      if (isWanted && !isTyping) await show(answer);
      else if (isWanted) shown.version = answer.version;
      askIn(isTyping ? SECONDS.typing : answer.is_busy ? SECONDS.busy : SECONDS.idle);
      return answer;
    }

    const isStep = (place, answer, action) =>
      Boolean(action) && place.includes("/") && place.split("/")[1] !== answer.place.split("/")[1];

    async function show(answer) {
      const isNewPlace = answer.place !== shown.drawnPlace;
      if (answer.html !== shown.html) {
        const opened = [...element.querySelectorAll("details[open]")].map((details) => details.id);
        const focused = element.contains(document.activeElement) && document.activeElement.id;
        setHtml(answer.html);
        // Gradio changes only what differs, in a microtask.
        await Promise.resolve();
        for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
        if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
      }
      shown = { ...answer, drawnPlace: answer.place };
      agreed = {};
      for (const field of element.querySelectorAll("[data-value]")) {
        agreed[field.name] = field.dataset.value;
        if (field.type === "checkbox") field.checked = Boolean(field.dataset.value);
        else if (field.value !== field.dataset.value) fill(field, field.dataset.value);
      }
      showRefusal();
      if (isNewPlace) draftdeck.scrollToSlide(element);
    }

    function showRefusal() {
      const alert = element.querySelector("#refusal");
      if (alert && alert.textContent !== refusal) alert.textContent = refusal;
      return alert;
    }

    function refuse(text) {
      refusal = text;
      if (text) showRefusal()?.scrollIntoView({ block: "nearest" });
      else showRefusal();
    }

    function act(work) {
      isActing = true;
      refuse("");
      element.classList.add("is-acting");
      inTurn(async () => {
        try {
          await work();
        } finally {
          isActing = false;
          element.classList.remove("is-acting");
        }
      });
    }

    const deckUrl = (place, path) => `../decks/${place.split("/")[0]}/${path}`;

    async function press(action) {
      const answer = await exchange(action);
      if (answer && !answer.refusal && action.startsWith("download:")) {
        const href = deckUrl(answer.place, action.replace("download:", ""));
        Object.assign(document.createElement("a"), { href, download: "" }).click();
      }
    }

    async function upload({ role, next }, files) {
      const { tooLarge, notSent, maxBytes } = element.querySelector("#refusal").dataset;
      const answer = await exchange("open");
      const refusals = [];
      for (const file of files) {
        const query = new URLSearchParams({ role, name: file.name, language: document.documentElement.lang });
        const sent = async () => {
          const reply = await fetch(deckUrl(answer.place, `files?${query}`), { method: "POST", body: file });
          return (await reply.json()).refusal;
        };
        const named = (text) => text.replace("{name}", () => file.name);
        refusals.push(file.size > maxBytes ? named(tooLarge) : await sent().catch(() => named(notSent)));
      }
      refuse(refusals.filter(Boolean).join("\n"));
      if (next && !refusal) draftdeck.movePlace("make", `${answer.place.split("/")[0]}/${next}`, true);
      await exchange();
    }

    element.addEventListener("input", ({ target }) => {
      if (!("value" in target.dataset)) return;
      const value = target.type === "checkbox" ? (target.checked ? "on" : "") : target.value;
      (unsent[shown.place] ??= {})[target.name] = value;
      (seen[shown.place] ??= {})[target.name] ??= [agreed[target.name]];
      askIn(SECONDS.typing);
      storeUnsent();
    });

    element.addEventListener("click", (event) => {
      const button = event.target.closest("[data-action]");
      // The second click of a double click may land on whatever has taken the button's place.
      if (!button || isActing || event.detail > 1) return;
      const { action, confirm: question } = button.dataset;
      if (!question || confirm(question)) act(() => press(action));
    });

    const take = (input, files) => {
      const [options, chosen] = [{ ...input.dataset }, [...files].slice(0, input.multiple ? undefined : 1)];
      input.value = "";
      if (chosen.length) act(() => upload(options, chosen));
    };
    element.addEventListener("change", ({ target }) => target.type === "file" && take(target, target.files));
    draftdeck.acceptDrops(element, take);
    draftdeck.addShortcuts(element);

    addEventListener("hashchange", () => {
      if (!isOpen() || here() === shown.place) return;
      refuse("");
      inTurn(exchange);
    });
    document.addEventListener("visibilitychange", () => askIn(0));
    inTurn(exchange);
  }

  window.draftdeck = { ...window.draftdeck, workbench };
})();
